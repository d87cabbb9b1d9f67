import * as vscode from 'vscode';

const SCHEME = 'specrill';

/** Shows text that is in no file, so that closing it asks nothing. */
export class Previews implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    onDidChange: this.changed.event,
    provideTextDocumentContent: ({ path }) =>
      this.texts.get(path) ?? 'This preview has expired. Run its command again.',
  });

  async show(name: string, markdown: string): Promise<void> {
    await vscode.commands.executeCommand('markdown.showPreview', this.update(name, markdown));
  }

  /** Opens text in an editor that cannot change it. The file name's extension chooses the language. */
  async showText(file: string, text: string): Promise<void> {
    await vscode.window.showTextDocument(this.put(file, text));
  }

  /** Changes the text of a preview, and leaves the focus where it is. */
  update(name: string, markdown: string): vscode.Uri {
    return this.put(`${name}.md`, markdown);
  }

  private put(file: string, text: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${file}` });
    this.texts.set(uri.path, text);
    this.changed.fire(uri);
    return uri;
  }

  dispose(): void {
    this.provider.dispose();
    this.changed.dispose();
  }
}
