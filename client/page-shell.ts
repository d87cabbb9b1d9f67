import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';

/** Loads an empty page that runs `client/pages/<name>.ts`. It can reach no network, and run no other script. */
export function loadPage(webview: vscode.Webview, extension: vscode.Uri, name: string): void {
  const dist = vscode.Uri.joinPath(extension, 'dist');
  const script = webview.asWebviewUri(vscode.Uri.joinPath(dist, `page-${name}.js`));
  const nonce = randomBytes(16).toString('base64');
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
  // Inline styles are allowed because Mermaid draws with them.
  webview.html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'nonce-${nonce}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
</head>
<body>
<script nonce="${nonce}" src="${script.toString()}"></script>
</body>
</html>`;
}
