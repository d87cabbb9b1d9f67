import { MAX_FILE_BYTES } from '../host/files';
import type { Git } from '../host/git';

export interface Commit {
  readonly id: string;
  /** The nearest ancestors that are in the log too. */
  readonly parents: readonly string[];
  /** Path to blob id, or to null for a deletion. A merge is compared with its first parent. */
  readonly changes: ReadonlyMap<string, string | null>;
}

/** The commits behind `head` that touch `paths`, on every branch merged in, parents first. */
export async function loadFileLog(
  git: Git,
  head: string,
  paths: readonly string[],
): Promise<Commit[]> {
  const log = await git.text(
    [
      'log',
      '--stdin',
      '--full-history',
      '--topo-order',
      '--reverse',
      '--parents',
      '--root',
      '--raw',
      '--relative',
      '--no-abbrev',
      '--no-renames',
      '--no-follow',
      '--no-show-signature',
      '--no-color',
      '--diff-merges=first-parent',
      '--format=%H %P',
    ],
    [head, '--', ...paths, ''].join('\n'),
  );
  const commits: Commit[] = [];
  let changes = new Map<string, string | null>();
  for (const line of log.split('\n')) {
    const { 1: blob, 2: path } = /^:\S+ \S+ \S+ (\S+) \S+\t(.+)/.exec(line) ?? [];
    if (blob && path) changes.set(path, /^0+$/.test(blob) ? null : blob);
    else if (line !== '') {
      const [id = '', ...parents] = line.trim().split(' ');
      changes = new Map();
      commits.push({ id, parents, changes });
    }
  }
  return commits;
}

export function commitsTouching(
  commits: readonly Commit[],
  paths: readonly string[],
): Map<string, Commit[]> {
  const byPath = new Map<string, Commit[]>(paths.map((path) => [path, []]));
  for (const commit of commits)
    commit.changes.forEach((_blob, path) => byPath.get(path)?.push(commit));
  return byPath;
}

/** The bytes of each blob, by its id or as `commit:./path`, from one git process. Missing and oversized blobs are left out. */
export async function loadBlobs(git: Git, ids: readonly string[]): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  if (ids.length === 0) return blobs;
  const stdout = await git.bytes(['cat-file', '--batch'], `${ids.join('\n')}\n`);
  let at = 0;
  for (const id of ids) {
    const start = stdout.indexOf('\n', at) + 1 || stdout.length;
    const size = / (\d+)\n$/.exec(stdout.toString('utf8', at, start))?.[1];
    at = size === undefined ? start : start + Number(size) + 1;
    if (size !== undefined && Number(size) <= MAX_FILE_BYTES)
      blobs.set(id, stdout.subarray(start, at - 1));
  }
  return blobs;
}
