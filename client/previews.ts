import * as vscode from 'vscode';

const SCHEME = 'specrill';

/** Shows Markdown that is in no file, so that closing it asks nothing. */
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

  /** Changes the text of a preview, and leaves the focus where it is. */
  update(name: string, markdown: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${name}.md` });
    this.texts.set(uri.path, markdown);
    this.changed.fire(uri);
    return uri;
  }

  dispose(): void {
    this.provider.dispose();
    this.changed.dispose();
  }
}
