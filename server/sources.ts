import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { unique } from '../core/base/collections';
import { findStamp } from '../core/host/files';
import type { Git } from '../core/host/git';
import type { Project, Spec } from '../core/specs/project';
import { loadCitations } from '../core/trace/citations/citation-index';
import { NO_CITATIONS, type CitationIndex } from '../core/trace/citations/cited';
import { withNamedCitations } from '../core/trace/citations/named-index';
import { citationsOf, pathsCiting } from '../core/trace/citations/source-citations';
import { isInFlowFolder, type Layout } from '../core/workspace/layout';
import { loadFile, SETTLE_MS } from '../core/workspace/loose-files';
import { SourceFile } from '../core/workspace/source-file';

/**
 * One project's files outside `.flow/`: the index of their citations, and their buffers. These are
 * kept out of the snapshot, so that typing in source makes nothing in the project stale.
 */
export class Sources {
  index: CitationIndex = NO_CITATIONS;

  private readonly buffers = new Map<string, SourceFile>();
  private readonly saved = new Map<string, { stamp: string; file: SourceFile | undefined }>();
  private running: Promise<unknown> = Promise.resolve();
  private queued: Promise<void> | undefined;

  constructor(
    private readonly layout: Layout,
    private readonly git: Git | undefined,
    private readonly indexChanged: () => void,
    private readonly project: () => Project,
  ) {}

  get hasBuffers(): boolean {
    return this.buffers.size > 0;
  }

  /** Opens, changes or, without `text`, closes a buffer. */
  setBuffer(file: string, text: string | undefined): void {
    if (text === undefined) this.buffers.delete(file);
    else this.buffers.set(file, SourceFile.of(file, text));
  }

  isBuffer(file: SourceFile): boolean {
    return this.buffers.get(file.path) === file;
  }

  /** Resolves once the index has the disk as it is now. Calls made during a load share the next one. */
  refresh(): Promise<void> {
    return (this.queued ??= this.running.then(() => {
      this.queued = undefined;
      const loading = this.load();
      this.running = Promise.allSettled([loading]);
      return loading;
    }));
  }

  /** The buffer, else the disk as it is now: no watcher tells us of changes here. */
  file({ snapshot }: Project, name: string): SourceFile | undefined {
    return snapshot.file(name) ?? this.buffers.get(name) ?? this.onDisk(name);
  }

  /** Whether the file's citations are the project's. Saved ones that the index lacks are in a file that git ignores. */
  counts(name: string): boolean {
    if (this.index.has(name) || !this.git) return true;
    const saved = this.onDisk(name);
    return !saved || citationsOf(saved).length === 0;
  }

  /** The open files that count. */
  openPaths({ snapshot }: Project): string[] {
    return [...snapshot.buffers.keys(), ...this.buffers.keys()].filter(
      (name) => !isInFlowFolder(name) && this.counts(name),
    );
  }

  readonly citingFiles = (spec: Spec): SourceFile[] =>
    unique([...pathsCiting(this.index, spec), ...this.openPaths(spec.project)]).flatMap(
      (name) => this.file(spec.project, name) ?? [],
    );

  private onDisk(name: string): SourceFile | undefined {
    const { root } = this.layout;
    const stamp = findStamp(path.resolve(root, name), SETTLE_MS);
    const known = this.saved.get(name);
    if (known && known.stamp === stamp) return known.file;
    const file = loadFile(root, name);
    if (stamp) this.saved.set(name, { stamp, file });
    return file;
  }

  private async load(): Promise<void> {
    const ofRids = await loadCitations(this.layout, this.git);
    const index = await withNamedCitations(this.project(), this.git, ofRids);
    for (const name of this.saved.keys()) if (!index.has(name)) this.saved.delete(name);
    if (isDeepStrictEqual(index, this.index)) return;
    this.index = index;
    this.indexChanged();
  }
}
