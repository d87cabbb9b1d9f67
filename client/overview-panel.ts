import path from 'node:path';
import * as vscode from 'vscode';
import type { Target } from '../core/overview/model';
import { OVERVIEW } from '../core/protocol';
import type { Commands } from './commands/register';
import { showFailure } from './failures';
import type { FromOverview, OverviewState, ToOverview } from './overview-messages';
import { Panels } from './panels';
import type { Server } from './server';

export function overviewCommands(context: vscode.ExtensionContext, server: Server): Commands {
  const panels = new Panels(context.extensionUri, {
    page: 'overview',
    keyOf: (root: string) => root,
    subjectOf: ({ root }: OverviewState) => root,
    create: (view, root) => new OverviewPanel(view, server, root),
  });
  context.subscriptions.push(panels);
  return {
    async showOverview(invocation) {
      const root = await invocation.root();
      const open = panels.find(root);
      if (open) return open.view.reveal();
      panels.open(root, titleOf(path.basename(root)), vscode.ViewColumn.Active);
    },
  };
}

const titleOf = (project: string) => `Overview: ${project}`;

/** The overview of one project, drawn again as its files change. */
class OverviewPanel {
  private isDrawing = false;
  private isOutdated = false;
  private isDisposed = false;

  constructor(
    readonly view: vscode.WebviewPanel,
    private readonly server: Server,
    private readonly root: string,
  ) {
    const changes = server.onChange(() => view.visible && this.draw().catch(showFailure));
    view.onDidDispose(() => {
      changes.dispose();
      this.isDisposed = true;
    });
    view.webview.onDidReceiveMessage((message: FromOverview) =>
      this.receive(message).catch(showFailure),
    );
  }

  private async receive(message: FromOverview): Promise<void> {
    // A hidden panel loses its page, and says "ready" again when it is shown.
    if (message.type === 'ready') return this.draw();
    if (message.type === 'open') return this.open(message);
    await vscode.commands.executeCommand(`specrill.${message.command}`, {
      subject: { ...message.subject, root: this.root },
    });
  }

  /** One request at a time, so that a burst of changes in a large project does not pile them up. */
  private async draw(): Promise<void> {
    this.isOutdated = true;
    if (this.isDrawing) return;
    this.isDrawing = true;
    try {
      while (this.takeOutdated()) {
        const message = await this.load();
        if (this.isDisposed) return;
        // Its folder's name may not tell it from another project.
        if ('name' in message) this.view.title = titleOf(message.name);
        await this.view.webview.postMessage(message);
      }
    } finally {
      this.isDrawing = false;
    }
  }

  private takeOutdated(): boolean {
    const { isOutdated } = this;
    this.isOutdated = false;
    return isOutdated && !this.isDisposed;
  }

  /** A failure is shown on the page, since a notification would come again with each change. */
  private async load(): Promise<ToOverview> {
    const { root } = this;
    try {
      const page = await this.server.request(OVERVIEW, { root });
      return { root, ...(page ?? { problem: `${root} is not a project of this workspace.` }) };
    } catch (error) {
      this.server.logError('Drawing the overview failed.', error);
      return { root, problem: 'The overview could not be drawn. "Specrill: Show Log" says why.' };
    }
  }

  private async open({ file, line }: Target): Promise<void> {
    const uri = vscode.Uri.file(path.resolve(this.root, file));
    // The top of a file is no reason to move a caret that is already somewhere in it.
    const selection = line > 1 ? new vscode.Range(line - 1, 0, line - 1, 0) : undefined;
    // The board needs its width, so only an editor group that is already there is used.
    const other = vscode.window.tabGroups.all.find((g) => g.viewColumn !== this.view.viewColumn);
    const viewColumn = other?.viewColumn ?? this.view.viewColumn;
    await vscode.commands.executeCommand('vscode.open', uri, { viewColumn, selection });
  }
}
