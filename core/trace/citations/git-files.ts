import { relativePath } from '../../base/paths';
import { GitError, type Git } from '../../host/git';
import type { Layout } from '../../workspace/layout';

// What git knows of the project's files outside `.flow/`. Paths are relative to the project root.

const SOURCE = ['--', '.', ':(exclude).flow'];

/** How many fields come before the path, by the kind of entry. */
const FIELDS: Readonly<Record<string, number>> = { '1': 8, u: 10, '?': 1 };

/** The commit that is checked out, if any, and the files that differ from it, new ones included. */
export async function readStatus(
  layout: Layout,
  git: Git,
): Promise<{ head: string | undefined; changed: string[] }> {
  const output = await git.text([
    ...['status', '--porcelain=v2', '--branch', '-z', '--untracked-files=all'],
    ...['--no-renames', '--no-ahead-behind', '--ignore-submodules=all', ...SOURCE],
  ]);
  const paths = output.split('\0').flatMap((entry) => {
    const fields = FIELDS[entry.charAt(0)];
    return fields ? entry.split(' ').slice(fields).join(' ') : [];
  });
  return { head: /^# branch\.oid (\w+)/.exec(output)?.[1], changed: fromTop(layout, paths) };
}

/** Nothing when git cannot say, as when one of the commits is gone. */
export async function changedBetween(
  layout: Layout,
  git: Git,
  from: string | undefined,
  to: string | undefined,
): Promise<string[] | undefined> {
  if (from === to) return [];
  if (!from || !to) return undefined;
  const { code, stdout } = await git.run([
    ...['diff-tree', '-r', '--name-only', '-z', '--no-renames', from, to, ...SOURCE],
  ]);
  return code === 0 ? fromTop(layout, stdout.toString().split('\0')) : undefined;
}

/** The tracked files that have anything like an R-ID. */
export const filesWithRids = (layout: Layout, git: Git): Promise<string[]> =>
  filesMatching(layout, git, '[^A-Za-z0-9_]R[0-9]|[0-9]_[rR][0-9]');

export async function filesMatching(layout: Layout, git: Git, pattern: string): Promise<string[]> {
  const { code, stdout, stderr } = await git.run([
    ...['grep', '-l', '-z', '--text', '--full-name', '--no-color', '--no-recurse-submodules'],
    ...['-E', '-e', pattern, ...SOURCE],
  ]);
  if (code > 1) throw new GitError(`git grep failed: ${stderr.trim()}`);
  return fromTop(layout, stdout.toString().split('\0'));
}

function fromTop({ root, git }: Layout, paths: readonly string[]): string[] {
  const below = relativePath(git?.top ?? root, root);
  return paths.filter(Boolean).map((file) => (below ? file.slice(below.length + 1) : file));
}
