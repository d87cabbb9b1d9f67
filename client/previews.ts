import * as vscode from 'vscode';
import { loadPage } from './page-shell';
import { prContent } from './pr-preview';
import type { PreviewSource, PreviewState, ReportSource } from './preview-messages';
import { PreviewPanel, type Content } from './preview-panel';
import type { Server } from './server';

const VIEW_TYPE = 'specrill.preview';
const SCHEME = 'specrill';

/** Shows text that is in no file, so that closing it asks nothing. Each comes back after a reload. */
export class Previews implements vscode.Disposable {
  private readonly panels = new Map<string, PreviewPanel>();
  private readonly registrations: vscode.Disposable;

  constructor(
    private readonly extension: vscode.Uri,
    private readonly server: Server,
  ) {
    this.registrations = vscode.Disposable.from(
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (view, state: PreviewState | undefined) => {
          if (state && !this.panels.has(keyOf(state.source)))
            this.adopt(view, this.contentOf(state.source));
          else view.dispose();
          return Promise.resolve();
        },
      }),
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
        provideTextDocumentContent: (uri) => this.loadCommit(uri),
      }),
    );
  }

  show(source: PreviewSource): void {
    const content = this.contentOf(source);
    const open = this.panels.get(keyOf(source));
    if (open) return open.replace(content);
    const title = this.server.names.label(content.title, source.root);
    const options = { enableFindWidget: true };
    this.adopt(
      vscode.window.createWebviewPanel(VIEW_TYPE, title, vscode.ViewColumn.Active, options),
      content,
    );
  }

  /** `command` makes it again. */
  showReport(report: Omit<ReportSource, 'kind' | 'madeAt'>): void {
    this.show({ kind: 'report', ...report, madeAt: Date.now() });
  }

  /** What a commit did to a file, in an editor that cannot change it. Its address says all that is needed to load it. */
  async showCommit(root: string, commit: string, file: string): Promise<void> {
    const query = new URLSearchParams({ root, commit, file }).toString();
    const path = `/${commit.slice(0, 7)}.diff`;
    await vscode.window.showTextDocument(vscode.Uri.from({ scheme: SCHEME, path, query }));
  }

  dispose(): void {
    this.registrations.dispose();
  }

  private async loadCommit({ query }: vscode.Uri): Promise<string> {
    const { root, commit, file } = Object.fromEntries(new URLSearchParams(query));
    if (!root || !commit || !file) return 'This preview has expired. Run its command again.';
    const input = { commit, file };
    return (await this.server.operate({ cwd: root, name: 'why.commit', input, dryRun: true })).text;
  }

  private adopt(view: vscode.WebviewPanel, content: Content): void {
    const key = keyOf(content.source);
    this.panels.set(key, new PreviewPanel(view, this.server, content));
    view.onDidDispose(() => this.panels.delete(key));
    loadPage(view.webview, this.extension, 'preview');
  }

  private contentOf(source: PreviewSource): Content {
    return source.kind === 'pr' ? prContent(this.server, source) : reportContent(source);
  }
}

const keyOf = (source: PreviewSource) =>
  JSON.stringify([source.kind, source.root, source.kind === 'pr' ? source.spec : source.name]);

function reportContent(source: ReportSource): Content {
  const { root, name, markdown, madeAt, command } = source;
  const time = new Date(madeAt).toLocaleString(vscode.env.language, {
    dateStyle: 'medium',
    timeStyle: 'short',
  });
  const bar = { lead: `As of ${time}`, button: { label: 'Run Again', token: name, quiet: true } };
  return {
    source,
    title: name,
    isLive: false,
    load: () => Promise.resolve({ bar, markdown }),
    press: () => vscode.commands.executeCommand(command, { subject: { root } }),
  };
}
