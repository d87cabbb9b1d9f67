import * as vscode from 'vscode';
import { PREVIEW } from '../core/protocol';
import { showFailure } from './failures';
import type { Bar, FromPreview, PreviewSource, ToPreview } from './preview-messages';
import { withoutLinks } from './prompts';
import type { Server } from './server';

/** What one kind of preview shows and does. */
export interface Content {
  readonly source: PreviewSource;
  readonly title: string;
  /** It is loaded again as the project changes. */
  readonly isLive: boolean;
  load(): Promise<{ bar: Bar; markdown: string }>;
  press(token: string): PromiseLike<unknown>;
}

/** One tab of Markdown that is in no file, under a bar with its one action. */
export class PreviewPanel {
  private folder: string | undefined;
  private running: Promise<void> = Promise.resolve();
  private isQueued = false;
  private isPressed = false;
  private isClosed = false;

  constructor(
    readonly view: vscode.WebviewPanel,
    private readonly server: Server,
    private content: Content,
  ) {
    const changes = server.onChange(() => this.content.isLive && view.visible && this.draw());
    view.onDidDispose(() => {
      changes.dispose();
      this.isClosed = true;
    });
    // A hidden panel loses its page, and says "ready" again when it is shown.
    view.webview.onDidReceiveMessage((message: FromPreview) => {
      if (message.type === 'ready') this.draw();
      else if (message.type === 'open') this.open(message.file).catch(showFailure);
      else this.press(message.token).catch(showFailure);
    });
  }

  replace(content: Content): void {
    this.content = content;
    this.view.reveal();
    this.draw();
  }

  /** Loading may run git, so changes that come meanwhile share the next load. */
  private draw(): void {
    if (this.isQueued) return;
    this.isQueued = true;
    this.running = this.running.then(() => this.send()).catch(showFailure);
  }

  private async send(): Promise<void> {
    this.isQueued = false;
    const { content } = this;
    const { source } = content;
    const { bar, markdown } = await content.load();
    const { html, folder } = await this.server.request(PREVIEW, { root: source.root, markdown });
    this.folder = folder;
    if (this.isClosed) return;
    const button = bar.button && this.isPressed ? { ...bar.button, token: undefined } : bar.button;
    await this.view.webview.postMessage({
      source,
      bar: { ...bar, button },
      html,
    } satisfies ToPreview);
  }

  private async press(token: string): Promise<void> {
    if (this.isPressed) return;
    this.isPressed = true;
    try {
      await this.content.press(token);
    } finally {
      this.isPressed = false;
      this.draw();
    }
  }

  /** Beside the preview, which stays in sight. */
  private async open(file: string): Promise<void> {
    const uri = vscode.Uri.joinPath(vscode.Uri.file(this.folder ?? this.content.source.root), file);
    if (!(await vscode.workspace.fs.stat(uri).then(Boolean, () => false)))
      return void vscode.window.showInformationMessage(
        withoutLinks(`${file} is not in the work tree.`),
      );
    const { One, Beside } = vscode.ViewColumn;
    await vscode.commands.executeCommand('vscode.open', uri, {
      viewColumn: this.view.viewColumn === One ? Beside : One,
    });
  }
}
