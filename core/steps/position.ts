import path from 'node:path';
import { relativePath } from '../base/paths';
import { DEFAULT_BRANCHES } from '../history/refs';
import { loadWorkTree } from '../history/work-tree';
import { findStats } from '../host/files';
import type { Git } from '../host/git';
import type { Layout } from '../workspace/layout';

/** Where the work tree stands in its repository. */
export interface Position {
  /** Absent before the first commit. */
  readonly head: string | undefined;
  readonly branch: string | undefined;
  /** The default branch. Without one, all work stays on the branch that is checked out. */
  readonly base: string | undefined;
  /** What differs from HEAD, from the project's root. */
  readonly changed: readonly string[];
  /** By name, such as `main` or `origin/main`. */
  readonly refs: ReadonlyMap<string, Ref>;
  /** What git has begun and not finished. */
  readonly unfinished: string | undefined;
}

interface Ref {
  readonly commit: string;
  /** Where it is checked out, or empty. */
  readonly workTree: string;
  /** The ref that it stands for, or empty. */
  readonly target: string;
  /** It has been pushed, though the origin may have deleted it since. */
  readonly hasUpstream: boolean;
}

const UNFINISHED = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

/** Two git calls. Nothing where git cannot be asked. */
export async function loadPosition(
  { root, git: folders }: Layout,
  git: Git | undefined,
): Promise<Position | undefined> {
  if (!git || !folders) return undefined;
  const [{ head, branch, changed }, refs] = await Promise.all([
    loadWorkTree(git, { untracked: true }),
    loadRefs(git),
  ]);
  const base = DEFAULT_BRANCHES.find((name) => refs.has(name));
  return {
    head,
    branch,
    base: base && (refs.get(base)?.target || base).replace(/^origin\//, ''),
    changed: changed.map((file) => relativePath(root, path.join(folders.top, file))),
    refs,
    unfinished: Object.entries(UNFINISHED).find(([file]) =>
      findStats(path.join(folders.own, file)),
    )?.[1],
  };
}

async function loadRefs(git: Git): Promise<Map<string, Ref>> {
  const listing = await git.text([
    'for-each-ref',
    '--format=%(refname:lstrip=2)%00%(objectname)%00%(worktreepath)%00%(symref:lstrip=2)%00%(upstream:lstrip=2)',
    'refs/heads',
    'refs/remotes/origin',
  ]);
  return new Map(
    listing
      .split('\n')
      .filter(Boolean)
      .map((line) => {
        const [name = '', commit = '', workTree = '', target = '', upstream] = line.split('\0');
        return [name, { commit, workTree, target, hasUpstream: upstream === `origin/${name}` }];
      }),
  );
}

/** Local, or else the origin's. */
export const tipOf = ({ refs }: Position, branch: string): string | undefined =>
  (refs.get(branch) ?? refs.get(`origin/${branch}`))?.commit;

export const isPushed = ({ refs }: Position, branch: string): boolean =>
  refs.has(`origin/${branch}`) || refs.get(branch)?.hasUpstream === true;
