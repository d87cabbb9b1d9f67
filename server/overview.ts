import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Connection, ServerCapabilities } from 'vscode-languageserver';
import { openProject } from '../core/dialects/open';
import { NO_OUTLOOK, type Outlook } from '../core/overview/facts';
import { loadOutlook } from '../core/overview/outlook';
import { overviewOf } from '../core/overview/overview';
import { CHANGED, OVERVIEW } from '../core/protocol';
import { projectName } from '../core/views/project-name';
import { Snapshot } from '../core/workspace/snapshot';
import type { LiveProject } from './live-project';
import { onRequest, sendNotification } from './own-messages';
import type { Workspace } from './workspace';

/** Steps may take many git calls, or ask GitHub. After this long the page is drawn with the last ones. */
const PATIENCE_MS = 200;

/** While a loop keeps the files changing, each load is followed by a rest this many times as long. */
const REST = 2;
const MAX_REST_MS = 10_000;

export function serveOverview(connection: Connection, workspace: Workspace): ServerCapabilities {
  const outlooks = new WeakMap<LiveProject, LiveOutlook>();
  const owner = {
    isTrusted: () => workspace.trusted,
    changed: () => sendNotification(connection, CHANGED),
    failed: (error: unknown) =>
      connection.console.warn(`Finding the overview's next steps failed: ${String(error)}`),
  };
  onRequest(connection, OVERVIEW, async ({ root }) => {
    const live = workspace.projects.find(({ project }) => project.root === root);
    if (!live) return null;
    const { renderOverviewPanel } = await import('../core/overview/page/render');
    await live.whenLoaded('');
    const kept = outlooks.get(live) ?? new LiveOutlook(live, owner);
    outlooks.set(live, kept);
    const [established, runs] = await Promise.all([live.established(), live.runs()]);
    const facts = { ...(await kept.latest()), established, runs, now: Date.now() };
    const roots = workspace.projects.map(({ project }) => project.root);
    const name = projectName(root, roots);
    const overview = { ...overviewOf(live.project, facts), name };
    return { name, ...renderOverviewPanel(overview, workspace.trusted) };
  });
  return {};
}

interface Owner {
  isTrusted(): boolean;
  /** A page that did not wait should ask again. */
  changed(): void;
  failed(error: unknown): void;
}

/** The next steps and idle claims of a project's saved files. They are loaded once for each scan, and only while a page asks. */
class LiveOutlook {
  private current = NO_OUTLOOK;
  /** The evidence is loaded anew with each scan, so its promise names the scan. */
  private scan: object | undefined;
  private loading: Promise<void> | undefined;
  private wasMissed = false;
  private notBefore = 0;

  constructor(
    private readonly live: LiveProject,
    private readonly owner: Owner,
  ) {}

  async latest(): Promise<Outlook> {
    if (this.isOutdated()) this.loading ??= this.load();
    if (this.loading) await Promise.race([this.loading, sleep(PATIENCE_MS)]);
    this.wasMissed ||= this.loading !== undefined;
    return this.current;
  }

  private isOutdated(): boolean {
    return this.scan !== this.live.evidence.facts();
  }

  private async load(): Promise<void> {
    await sleep(Math.max(0, this.notBefore - performance.now()));
    const [before, start] = [this.current, performance.now()];
    this.scan = this.live.evidence.facts();
    this.current = await this.read().catch((error: unknown) => {
      this.owner.failed(error);
      return NO_OUTLOOK;
    });
    const end = performance.now();
    this.notBefore = end + Math.min(REST * (end - start), MAX_REST_MS);
    const isNews = this.wasMissed && !isDeepStrictEqual(before, this.current);
    this.loading = undefined;
    this.wasMissed = false;
    if (isNews || this.isOutdated()) this.owner.changed();
  }

  private async read(): Promise<Outlook> {
    const { layout, git, project } = this.live;
    const { snapshot, unlanded, baselines } = project;
    const saved =
      snapshot.buffers.size > 0
        ? openProject(new Snapshot(layout, snapshot.saved), unlanded, baselines)
        : project;
    const caller = { cwd: layout.root, env: process.env, trusted: this.owner.isTrusted() };
    const [facts, runs] = await Promise.all([this.live.established(), this.live.runs()]);
    return loadOutlook({ ...caller, layout, git, everyFormat: true }, saved, facts, runs);
  }
}
