import * as vscode from 'vscode';
import { LENS } from '../core/protocol';
import type { Commands } from './commands/register';
import { showFailure } from './failures';
import type { FromLens, LensState, LensSubject, ToLens } from './lens-messages';
import { Panels } from './panels';
import type { Server } from './server';

export function lensCommands(context: vscode.ExtensionContext, server: Server): Commands {
  const panels = new Panels(context.extensionUri, {
    page: 'lens',
    keyOf: ({ root, spec }: LensSubject) => JSON.stringify([root, spec]),
    subjectOf: ({ subject }: LensState) => subject,
    create: (view, subject) => new LensPanel(view, server, subject),
  });
  context.subscriptions.push(panels);
  return {
    async showLens(invocation) {
      const { root, spec } = await invocation.spec();
      const open = panels.find({ root, spec });
      if (open) return open.view.reveal();
      const options = { enableFindWidget: true };
      panels.open({ root, spec }, `Lens: ${spec}`, vscode.ViewColumn.Beside, options);
    },
  };
}

/** The spec lens of one spec, drawn again as its files and buffers change. */
class LensPanel {
  private readonly sourceColumn = vscode.window.activeTextEditor?.viewColumn;
  private drawCount = 0;

  constructor(
    readonly view: vscode.WebviewPanel,
    private readonly server: Server,
    private readonly subject: LensSubject,
  ) {
    const changes = server.onChange(() => view.visible && this.draw().catch(showFailure));
    view.onDidDispose(() => {
      changes.dispose();
      this.drawCount++;
    });
    // A hidden panel loses its page, and says "ready" again when it is shown.
    view.webview.onDidReceiveMessage((message: FromLens) =>
      (message.type === 'ready' ? this.draw() : this.open(message)).catch(showFailure),
    );
  }

  private async draw(): Promise<void> {
    const thisDraw = ++this.drawCount;
    const { subject } = this;
    const lens = await this.server.request(LENS, subject);
    if (thisDraw === this.drawCount)
      await this.view.webview.postMessage({ subject, lens } satisfies ToLens);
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
