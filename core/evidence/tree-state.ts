import path from 'node:path';
import { relativePath } from '../base/paths';
import { listed } from '../base/prose';
import { loadWorkTree } from '../history/work-tree';
import type { Git } from '../host/git';
import type { Layout } from '../workspace/layout';

/** The code that evidence is about. */
export interface TreeState {
  /** Absent outside a repository, and before the first commit. */
  readonly head: string | undefined;
  readonly branch: string | undefined;
  /** What differs from HEAD, untracked files included and bookkeeping left out. Relative to the root. */
  readonly dirty: readonly string[];
}

export async function loadTreeState(layout: Layout, git: Git | undefined): Promise<TreeState> {
  if (!git || !layout.git) return { head: undefined, branch: undefined, dirty: [] };
  const { top } = layout.git;
  const { head, branch, changed } = await loadWorkTree(git, { untracked: true });
  return {
    head,
    branch,
    dirty: changed
      .map((file) => relativePath(layout.root, path.join(top, file)))
      .filter((file) => !isBookkeeping(file)),
  };
}

/** Files that cannot change how the code behaves: all of `.flow/` but its programs and configuration. */
export const isBookkeeping = (file: string): boolean =>
  file.startsWith('.flow/') &&
  !file.startsWith('.flow/bin/') &&
  file !== '.flow/config.json' &&
  !file.includes('\\');

/** The paths that differ between two commits, relative to the top of the repository. */
export async function pathsBetween(git: Git, from: string, to: string): Promise<string[]> {
  return (
    await git.text(['diff', '--name-only', '--no-relative', '--no-renames', '-z', from, to, '--'])
  )
    .split('\0')
    .filter(Boolean);
}

export const describeUncommitted = ({ dirty }: TreeState): string | undefined =>
  dirty.length > 0 ? `there are uncommitted changes in ${listed(dirty, 3)}` : undefined;
