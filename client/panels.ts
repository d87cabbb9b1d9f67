import * as vscode from 'vscode';
import { loadPage } from './page-shell';

interface Kind<Subject, State, Panel> {
  /** Its script is `client/pages/<page>.ts`, and its view type `specrill.<page>`. */
  readonly page: string;
  keyOf(subject: Subject): string;
  /** From what the page kept across a reload. */
  subjectOf(state: State): Subject;
  create(view: vscode.WebviewPanel, subject: Subject): Panel;
}

/** The tabs of one kind of page: at most one for each subject, which comes back after a reload. */
export class Panels<Subject, State, Panel> implements vscode.Disposable {
  private readonly panels = new Map<string, Panel>();
  private readonly viewType: string;
  private readonly serializer: vscode.Disposable;

  constructor(
    private readonly extension: vscode.Uri,
    private readonly kind: Kind<Subject, State, Panel>,
  ) {
    this.viewType = `specrill.${kind.page}`;
    this.serializer = vscode.window.registerWebviewPanelSerializer(this.viewType, {
      deserializeWebviewPanel: (view, state: State | undefined) => {
        const subject = state ? kind.subjectOf(state) : undefined;
        if (subject !== undefined && !this.find(subject)) this.adopt(view, subject);
        else view.dispose();
        return Promise.resolve();
      },
    });
  }

  find(subject: Subject): Panel | undefined {
    return this.panels.get(this.kind.keyOf(subject));
  }

  open(
    subject: Subject,
    title: string,
    column: vscode.ViewColumn,
    options?: vscode.WebviewPanelOptions,
  ): void {
    this.adopt(vscode.window.createWebviewPanel(this.viewType, title, column, options), subject);
  }

  dispose(): void {
    this.serializer.dispose();
  }

  private adopt(view: vscode.WebviewPanel, subject: Subject): void {
    const key = this.kind.keyOf(subject);
    this.panels.set(key, this.kind.create(view, subject));
    view.onDidDispose(() => this.panels.delete(key));
    loadPage(view.webview, this.extension, this.kind.page);
  }
}
