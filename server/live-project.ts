import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../core/base/errors';
import { once } from '../core/base/memo';
import { isInside } from '../core/base/paths';
import { findUnlanded } from '../core/dialects/flow/branches/unlanded';
import { withEarlierFiles } from '../core/dialects/flow/earlier-files';
import { loadHistory } from '../core/dialects/history';
import { openProject } from '../core/dialects/open';
import { dispatch } from '../core/dispatch';
import { loadFacts, type Facts } from '../core/evidence/established/facts';
import { searchLog, type LoggedCommit } from '../core/history/messages';
import { realPath } from '../core/host/files';
import { FolderWatcher } from '../core/host/folder-watcher';
import { ifGitFails, type Git } from '../core/host/git';
import { findGitFolders } from '../core/host/git-folders';
import type { Document } from '../core/language/cursor';
import { loadLiveRuns } from '../core/runs/record';
import type { RunReport } from '../core/runs/report';
import { isLive } from '../core/runs/transitions';
import { findActor, finishInterrupted } from '../core/session/session';
import { NO_BASELINES } from '../core/specs/changed/baselines';
import { namesOf } from '../core/specs/citations/citations';
import { NO_HISTORY, type History } from '../core/specs/freeze/history';
import type { Project, Spec } from '../core/specs/project';
import { loadFailures } from '../core/trace/proof/failures';
import { mayGoStale } from '../core/trace/proof/load-facts';
import { predatesGit, type Layout } from '../core/workspace/layout';
import { rescan } from '../core/workspace/scan';
import { Snapshot } from '../core/workspace/snapshot';
import { Buffers } from './buffers';
import { LiveEvidence } from './live-evidence';
import { LiveProof } from './live-proof';
import { Sources } from './sources';
import { foldersToWatch } from './watched';

export interface ProjectListener {
  /** `edited` is the buffer that changed. Without it, anything may have. */
  changed(edited?: string): void;
  /** A file outside the snapshot was written. With `verdicts`, receipts may be judged differently. */
  sourceChanged(verdicts: boolean): void;
  /** The saved files outside `.flow/` cite something else than they did. */
  citationsChanged(): void;
  /** It has come into a repository, or left one, so its layout no longer holds. */
  moved(): void;
  failed(error: unknown): void;
}

/** Lets a burst of writes, such as a branch switch, end before the disk is read. */
const HINT_DELAY_MS = 30;

/** One project's current snapshot and history, kept up with the disk and the editor. */
export class LiveProject {
  project: Project;
  history: History = NO_HISTORY;
  readonly sources: Sources;
  readonly evidence: LiveEvidence;
  readonly proof: LiveProof = new LiveProof(this);

  private readonly buffers: Buffers;
  private readonly watcher = new FolderWatcher(() => this.hint());
  /** The specs that had a buffer when history was last loaded. Absent before the first load. */
  private loadedFor: ReadonlySet<string> | undefined;
  private readonly commits = new Map<string, Promise<LoggedCommit[]>>();
  private readonly factsOfOpenSpecs = new WeakMap<object, Promise<Facts | undefined>>();
  private reports: Promise<RunReport[]> | undefined;
  private running: Promise<void> = Promise.resolve();
  private queued: Promise<void> | undefined;
  /** A load is under way that has yet to look at which buffers are open. */
  private scanning = false;
  private timer: NodeJS.Timeout | undefined;
  private disposed = false;

  constructor(
    readonly layout: Layout,
    readonly git: Git | undefined,
    private readonly listener: ProjectListener,
  ) {
    this.buffers = new Buffers(layout.root);
    this.sources = new Sources(
      layout,
      git,
      () => listener.citationsChanged(),
      () => this.project,
    );
    this.project = openProject(new Snapshot(layout, new Map()));
    this.evidence = new LiveEvidence(layout.git?.top ?? layout.root, git, {
      project: () => this.project,
      changed: (verdicts) => {
        listener.sourceChanged(verdicts);
        // A test result may have gone stale, or count again.
        if (mayGoStale(this.project)) this.hint();
        this.refreshSources();
      },
      failed: (error) => listener.failed(error),
    });
    void this.refresh();
  }

  get hasMoved(): boolean {
    return !isDeepStrictEqual(findGitFolders(this.layout.root), this.layout.git);
  }

  readonly actor = once(() => findActor({ env: process.env, git: this.git }));

  /** Opens, changes or, without `text`, closes a buffer. */
  setBuffer(file: string, text: string | undefined): void {
    const { snapshot, unlanded, baselines } = this.project;
    const edited = snapshot.withBuffer(file, this.buffers.set(file, text));
    this.project = openProject(edited, unlanded, baselines);
    // Opening or closing a file of a closed spec changes whose history is checked.
    if ((text === undefined || !snapshot.buffers.has(file)) && !this.scanning) void this.refresh();
    this.listener.changed(file);
  }

  /** False while the facts for this file are still being loaded. */
  isLoaded(file: string): boolean {
    const spec = this.project.catalog.specIdOf(file);
    const awaitsHistory =
      spec !== undefined &&
      this.project.snapshot.buffers.has(file) &&
      !this.history.specs.has(spec);
    return this.loadedFor !== undefined && (!awaitsHistory || this.loadedFor.has(spec));
  }

  async whenLoaded(file: string): Promise<void> {
    if (!this.isLoaded(file)) await (this.queued ?? this.running);
  }

  /** The history with this spec's in it, though the spec may be closed and in no editor. */
  async historyWith(spec: Spec): Promise<History> {
    const { id } = spec;
    if (!spec.supports('records') || this.history.specs.has(id) || !this.history.head)
      return this.history;
    const history = await loadHistory(this.project, this.git, { also: [id] });
    return { ...history, citingFiles: this.sources.citingFiles };
  }

  /** The history, with what a fix in this file may need to know about earlier commits. */
  historyForFixes({ project, history, file }: Document): Promise<History> {
    return withEarlierFiles(
      project,
      this.git,
      history,
      [project.catalog.specIdOf(file.path) ?? []].flat(),
    );
  }

  /** What the gaps of the open specs depend on. It is loaded again whenever `evidence` is. */
  established(): Promise<Facts | undefined> {
    const { project, git } = this;
    const key = this.evidence.facts();
    const open = project.specs.filter(({ done }) => !done);
    const facts =
      this.factsOfOpenSpecs.get(key) ?? loadFacts(project, git, open).catch(ifGitFails(undefined));
    this.factsOfOpenSpecs.set(key, facts);
    return facts;
  }

  /** The live runs of every work tree, read once for each scan. One that cannot be read is left out. */
  runs(): Promise<RunReport[]> {
    const caller = { cwd: this.layout.root, env: process.env, trusted: true };
    // A run resolves links, and the editor knows a file by the way that its folder was opened.
    const top = this.layout.git?.top ?? this.layout.root;
    const asOpened = (file: string) =>
      isInside(realPath(top), file) ? path.join(top, path.relative(realPath(top), file)) : file;
    const read = () =>
      (this.git ? loadLiveRuns(this.layout) : []).map(({ task }) =>
        dispatch('run.status', { task }, caller).then(
          (report) =>
            isLive(report)
              ? { ...report, outOfScopeFiles: report.outOfScopeFiles.map(asOpened) }
              : [],
          (error: unknown) => {
            // A run may end, or its task be removed, between the listing and this call.
            if (!(error instanceof Refusal)) this.listener.failed(error);
            return [];
          },
        ),
      );
    return (this.reports ??= Promise.all(read()).then((reports) => reports.flat()));
  }

  /** Kept until HEAD moves. */
  commitsNaming(spec: Spec): Promise<LoggedCommit[]> {
    const { git, history } = this;
    if (!git || !history.head) return Promise.resolve([]);
    const known = this.commits.get(spec.id) ?? searchLog(git, history.head, namesOf(spec));
    this.commits.set(spec.id, known);
    return known;
  }

  hint(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      void this.refresh();
    }, HINT_DELAY_MS).unref();
  }

  /** Resolves once the disk as it is now has been read. Calls made during a scan share the next one. */
  refresh(): Promise<void> {
    return (this.queued ??= this.running.then(() => {
      this.queued = undefined;
      return (this.running = this.load().catch((error: unknown) => this.listener.failed(error)));
    }));
  }

  dispose(): void {
    this.disposed = true;
    this.watcher.dispose();
    this.evidence.dispose();
    clearTimeout(this.timer);
  }

  private async scan() {
    // Before the scan, so that no write can fall between the two.
    this.watcher.watch(foldersToWatch(this.layout));
    // A journal that cannot be finished stops changes, which say why. It need not stop the checks.
    if (this.git)
      await this.settle().catch((error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
      });
    return rescan(this.layout, this.project.snapshot.saved);
  }

  private async settle(): Promise<void> {
    if (predatesGit(this.layout.root))
      await (await import('../core/session/into-git')).moveIntoGit(this.layout);
    await finishInterrupted(this.layout);
  }

  private async load(): Promise<void> {
    if (this.disposed) return;
    this.scanning = true;
    const saved = await this.scan().finally(() => (this.scanning = false));
    if (this.hasMoved) return this.listener.moved();
    const before = this.project;
    const isSame =
      !this.buffers.compareWithDisk() &&
      saved === before.snapshot.saved &&
      !before.snapshot.otherFiles.haveChanged();
    const asScanned = ({ snapshot }: Project) =>
      openProject(this.buffers.layOver(snapshot.withSaved(saved)));
    const scanned = isSame ? before : asScanned(before);
    const also = [...scanned.snapshot.buffers.keys()].flatMap(
      (file) => scanned.catalog.specIdOf(file) ?? [],
    );
    const [history, unlanded, failuresOf] = await Promise.all([
      loadHistory(scanned, this.git, { also }),
      findUnlanded(scanned, this.git),
      loadFailures(scanned, this.git),
    ]);
    // Files and history change together: one branch's text against another's baseline is a false alarm.
    if (scanned !== before)
      this.project = this.project === before ? scanned : asScanned(this.project);
    const { baselines = NO_BASELINES } = history;
    if (!isDeepStrictEqual([unlanded, baselines], [this.project.unlanded, this.project.baselines]))
      this.project = openProject(this.project.snapshot, unlanded, baselines);
    if (history.head !== this.history.head) this.commits.clear();
    this.history = { ...history, citingFiles: this.sources.citingFiles, failuresOf };
    this.reports = undefined;
    this.evidence.forget();
    this.loadedFor = new Set(also);
    this.listener.changed();
    // Afterwards, so that the specs' diagnostics never wait for a large repository.
    this.refreshSources();
  }

  private refreshSources(): void {
    if (!this.disposed)
      this.sources.refresh().catch((error: unknown) => this.listener.failed(error));
  }
}
