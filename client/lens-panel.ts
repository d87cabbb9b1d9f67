import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';
import { LENS } from '../core/protocol';
import type { Commands } from './commands/register';
import { showFailure } from './failures';
import type { Server } from './server';
import type { SpecSubject } from './subject';

export function lensCommands(context: vscode.ExtensionContext): Commands {
  const panels = new Map<string, LensPanel>();
  context.subscriptions.push({ dispose: () => panels.forEach(({ view }) => void view.dispose()) });
  return {
    async showLens(invocation) {
      const subject = await invocation.spec();
      const key = JSON.stringify([subject.root, subject.spec]);
      const open = panels.get(key);
      if (open) return open.view.reveal();
      const panel = new LensPanel(invocation.server, subject);
      panels.set(key, panel);
      panel.view.onDidDispose(() => panels.delete(key));
    },
  };
}

/** From the page: it has loaded, or a link to a file was followed. */
type PageMessage = { type: 'ready' } | { type: 'open'; file: string; line: number };

/** The spec lens of one spec, drawn again as its files and buffers change. */
class LensPanel {
  readonly view: vscode.WebviewPanel;
  private readonly sourceColumn = vscode.window.activeTextEditor?.viewColumn;
  private drawCount = 0;

  constructor(
    private readonly server: Server,
    private readonly subject: SpecSubject,
  ) {
    this.view = vscode.window.createWebviewPanel(
      'specrill.lens',
      `Lens: ${subject.spec}`,
      vscode.ViewColumn.Beside,
      { enableScripts: true, enableForms: false, enableFindWidget: true, localResourceRoots: [] },
    );
    const changes = server.onChange(() => this.view.visible && this.draw().catch(showFailure));
    this.view.onDidDispose(() => {
      changes.dispose();
      this.drawCount++;
    });
    // A hidden panel loses its page, and says "ready" again when it is shown.
    this.view.webview.onDidReceiveMessage((message: PageMessage) =>
      (message.type === 'ready' ? this.draw() : this.open(message)).catch(showFailure),
    );
    this.view.webview.html = shell(randomBytes(16).toString('base64'));
  }

  private async draw(): Promise<void> {
    const thisDraw = ++this.drawCount;
    const { root, spec } = this.subject;
    const lens = await this.server.request(LENS, { root, spec });
    if (thisDraw === this.drawCount) await this.view.webview.postMessage({ lens });
  }

  private async open({ file, line }: { file: string; line: number }): Promise<void> {
    const uri = vscode.Uri.joinPath(vscode.Uri.file(this.subject.root), file);
    const other =
      this.view.viewColumn === vscode.ViewColumn.One
        ? vscode.ViewColumn.Beside
        : vscode.ViewColumn.One;
    const isFree = this.sourceColumn !== undefined && this.sourceColumn !== this.view.viewColumn;
    await vscode.commands.executeCommand('vscode.open', uri, {
      viewColumn: isFree ? this.sourceColumn : other,
      selection: new vscode.Range(line, 0, line, 0),
    });
  }
}

/** The content arrives in messages, so that a redraw keeps the scroll position. */
const shell = (nonce: string) => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style id="lens-style" nonce="${nonce}"></style>
</head>
<body>
<div id="lens"></div>
<script nonce="${nonce}">
const editor = acquireVsCodeApi();
const page = document.getElementById('lens');
let shown;
addEventListener('message', ({ data: { lens } }) => {
  if (!lens) {
    shown = undefined;
    page.textContent = 'This spec has been renamed or removed.';
  } else if (lens.html !== shown) {
    const top = editor.getState()?.top ?? 0;
    document.getElementById('lens-style').textContent = lens.style;
    page.innerHTML = shown = lens.html;
    scrollTo(0, top);
  }
});
addEventListener('scroll', () => editor.setState({ top: scrollY }));
page.addEventListener('click', (event) => {
  const link = event.target.closest('[data-file]');
  if (!link) return;
  // VS Code would also try to follow its href.
  event.preventDefault();
  event.stopPropagation();
  editor.postMessage({ type: 'open', file: link.dataset.file, line: Number(link.dataset.line) });
});
editor.postMessage({ type: 'ready' });
</script>
</body>
</html>`;
