import { Derivable } from '../base/memo';
import type { Layout } from './layout';
import { OtherFiles } from './other-files';
import type { SourceFile } from './source-file';

type Files = ReadonlyMap<string, SourceFile>;

/** The paths in a snapshot. Snapshots that differ only in text share it, and what derives from it. */
export class Listing extends Derivable {
  constructor(readonly paths: readonly string[]) {
    super();
  }
}

/** A project's files at one moment: what is saved, overlaid with the editor's buffers. */
export class Snapshot {
  readonly listing: Listing;
  readonly otherFiles: OtherFiles;
  /** The only clock that a rule or its fix may read. */
  readonly takenAt = new Date();

  constructor(
    readonly layout: Layout,
    readonly saved: Files,
    readonly buffers: Files = new Map(),
    listing?: Listing,
  ) {
    this.otherFiles = new OtherFiles(layout);
    this.listing =
      listing ??
      new Listing([...saved.keys(), ...[...buffers.keys()].filter((path) => !saved.has(path))]);
  }

  file(path: string): SourceFile | undefined {
    return this.buffers.get(path) ?? this.saved.get(path);
  }

  /** Opens or replaces the buffer at `path`, or closes it when `buffer` is absent. */
  withBuffer(path: string, buffer: SourceFile | undefined): Snapshot {
    const buffers = new Map(this.buffers);
    if (buffer) buffers.set(path, buffer);
    else buffers.delete(path);
    const samePaths = this.saved.has(path) || buffers.size === this.buffers.size;
    return new Snapshot(this.layout, this.saved, buffers, samePaths ? this.listing : undefined);
  }

  withSaved(saved: Files): Snapshot {
    const samePaths =
      saved.size === this.saved.size && [...saved.keys()].every((path) => this.saved.has(path));
    return new Snapshot(this.layout, saved, this.buffers, samePaths ? this.listing : undefined);
  }
}
