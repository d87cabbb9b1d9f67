import * as vscode from 'vscode';
import { Panels } from './panels';
import { prContent } from './pr-preview';
import type { PreviewSource, PreviewState, ReportSource } from './preview-messages';
import { PreviewPanel, type Content } from './preview-panel';
import type { Server } from './server';

const SCHEME = 'specrill';

/** Shows text that is in no file, so that closing it asks nothing. Each comes back after a reload. */
export class Previews implements vscode.Disposable {
  private readonly panels: Panels<Content, PreviewState, PreviewPanel>;
  private readonly registrations: vscode.Disposable;

  constructor(
    extension: vscode.Uri,
    private readonly server: Server,
  ) {
    this.panels = new Panels(extension, {
      page: 'preview',
      keyOf: ({ source }: Content) => keyOf(source),
      subjectOf: ({ source }: PreviewState) => this.contentOf(source),
      create: (view, content) => new PreviewPanel(view, server, content),
    });
    this.registrations = vscode.Disposable.from(
      this.panels,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
        provideTextDocumentContent: (uri) => this.loadCommit(uri),
      }),
    );
  }

  show(source: PreviewSource): void {
    const content = this.contentOf(source);
    const open = this.panels.find(content);
    if (open) return open.replace(content);
    const title = this.server.names.label(content.title, source.root);
    this.panels.open(content, title, vscode.ViewColumn.Active, { enableFindWidget: true });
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
