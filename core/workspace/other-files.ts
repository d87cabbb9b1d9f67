import path from 'node:path';
import { findDigest, findStamp, findStats, staysInside } from '../host/files';
import type { Layout } from './layout';
import { loadFile, SETTLE_MS } from './loose-files';
import type { SourceFile } from './source-file';

/**
 * The rest of the repository, as one snapshot sees it. Each question goes to the disk once, so the
 * answer stays the same for as long as the snapshot lives. Paths are relative to the project root.
 */
export class OtherFiles {
  private readonly existing = new Map<string, boolean>();
  private readonly inside = new Map<string, boolean>();
  private readonly files = new Map<string, SourceFile | undefined>();
  private readonly boundaries = new Map<string, string>();
  private readonly digests = new Map<string, { stamp: string | undefined; digest: string }>();

  constructor(private readonly layout: Layout) {}

  /** A file or a folder. */
  exists(file: string): boolean {
    return remember(this.existing, file, () => findStats(this.resolve(file)) !== undefined);
  }

  /** Whether the path is in the repository once its links are resolved. It need not exist. */
  isInside(file: string): boolean {
    return remember(this.inside, file, () => staysInside(this.top, this.resolve(file)));
  }

  /** `boundary` is for our own records, which may lie outside the work tree. */
  file(file: string, boundary = this.top): SourceFile | undefined {
    this.boundaries.set(file, boundary);
    return remember(this.files, file, () => loadFile(this.layout.root, file, boundary));
  }

  /** Of a file of any kind. Empty if there is none in the repository. */
  digest(file: string): string {
    return remember(this.digests, file, () => ({
      stamp: findStamp(this.resolve(file), SETTLE_MS),
      digest: (staysInside(this.top, this.resolve(file)) && findDigest(this.resolve(file))) || '',
    })).digest;
  }

  /** Whether the disk would now answer any of the questions so far differently. */
  haveChanged(): boolean {
    const now = new OtherFiles(this.layout);
    return (
      [...this.existing].some(([file, was]) => now.exists(file) !== was) ||
      [...this.inside].some(([file, was]) => now.isInside(file) !== was) ||
      [...this.files].some(
        ([file, was]) => now.file(file, this.boundaries.get(file))?.text !== was?.text,
      ) ||
      [...this.digests].some(
        ([file, { stamp, digest }]) =>
          (!stamp || stamp !== findStamp(this.resolve(file), SETTLE_MS)) &&
          now.digest(file) !== digest,
      )
    );
  }

  private resolve(file: string): string {
    return path.resolve(this.layout.root, file);
  }

  private get top(): string {
    return this.layout.git?.top ?? this.layout.root;
  }
}

function remember<T>(answers: Map<string, T>, file: string, ask: () => T): T {
  if (!answers.has(file)) answers.set(file, ask());
  return answers.get(file) as T;
}
