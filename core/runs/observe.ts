import { unique } from '../base/collections';
import { sha256 } from '../base/digest';
import { Refusal } from '../base/errors';
import { shortCommit } from '../base/prose';
import { loadWorkTree } from '../history/work-tree';
import { openGit, type Git } from '../host/git';
import { digestFiles } from './git/contents';
import { loadCommits } from './git/own-commits';
import type { Repository, Run } from './record';
import { isProcessFile, qualifiedPath } from './scope';
import { isTop } from './stored/place';
import { isLive } from './transitions';

/** What git shows of a run's repositories now. */
export interface Observed {
  /** A digest of the content alone, so committing it changes nothing. */
  readonly code: string;
  /** What the run has changed. A file that had uncommitted changes before it counts only if it has changed since. */
  readonly paths: readonly string[];
  /** Those of them that HEAD does not hold as they are, and what the run has committed and then taken back in the work tree alone. */
  readonly uncommitted: readonly string[];
  /** By path, for what differs from the base. */
  readonly contents: Repository['baseline'];
  /** With their present heads and branches. */
  readonly repositories: readonly Repository[];
  readonly changes: readonly Repository['baseline'][];
  /** A branch switch, a rewind, a rewrite, or commits from elsewhere. */
  readonly conflict: string | undefined;
  /** Git no longer has the commit to compare with, so the conflict cannot be accepted. */
  readonly isBaseLost: boolean;
}

/** Refuses a live run whose work tree is gone. One that has ended shows what it last saw. */
export async function observeRun(run: Run): Promise<Observed> {
  const gone = run.repositories.find(({ top }) => !isTop(top));
  if (!gone) return observe(run.repositories);
  if (!isLive(run)) return { ...(await observe([])), ...run.seen };
  throw new Refusal(
    'run-elsewhere',
    `The run of ${run.task} is in ${gone.key === 'primary' ? 'a work tree' : `${gone.top}, a repository`} that was removed or moved. It cannot go on until that is back, or a person ends it with "specrill run cancel".`,
    `Run "git worktree repair" in a work tree that was moved, or "specrill run cancel ${run.task} --reason <why>".`,
    { reason: `The run of ${run.task} is in a work tree or repository that was removed or moved.` },
  );
}

export async function observe(repositories: readonly Repository[]): Promise<Observed> {
  const all = await Promise.all(repositories.map(observeOne));
  const paths = all.flatMap(({ now: { key, baseline }, changes }) =>
    unique(Object.keys({ ...baseline, ...changes }))
      .filter((file) => baseline[file] !== changes[file])
      .map((file) => qualifiedPath(key, file)),
  );
  const uncommitted = all.flatMap(({ now: { key, baseline }, changes, dirty }) =>
    dirty
      .filter((file) => baseline[file] === undefined || baseline[file] !== changes[file])
      .map((file) => qualifiedPath(key, file)),
  );
  const changes = all.map((each) => each.changes);
  // The same changes on another base are other code.
  const newBases = repositories.flatMap(({ start, base }) => (start ? base : []));
  const lost = all.find(({ isBaseLost }) => isBaseLost);
  return {
    code: sha256(JSON.stringify([...changes, ...newBases])),
    paths: paths.sort(),
    uncommitted: unique(uncommitted).sort(),
    contents: Object.fromEntries(
      all.flatMap(({ now, changes: own }) =>
        Object.entries(own).map(([file, digest]) => [qualifiedPath(now.key, file), digest]),
      ),
    ),
    repositories: all.map(({ now }) => now),
    changes,
    conflict: (lost ?? all.find(({ conflict }) => conflict))?.conflict,
    isBaseLost: lost !== undefined,
  };
}

/** A repository as a run finds it. */
export async function baselineOf(key: string, top: string): Promise<Repository> {
  const { head, branch = null } = await loadWorkTree(openGit(top), { untracked: false });
  if (!head)
    throw new Refusal(
      'no-commit',
      `${top} has no commits, and a run needs one to compare changes with.`,
      'Commit first.',
    );
  const found = { key, top, base: head, head, branch, baseline: {} };
  return { ...found, baseline: (await observeOne(found)).changes };
}

async function observeOne(repository: Repository) {
  const { top, base } = repository;
  const git = openGit(top);
  const [{ head = '', branch = null, changed }, tracked, others] = await Promise.all([
    loadWorkTree(git, { untracked: false }),
    findTrackedChanges(git, base),
    git.text(['ls-files', '--others', '--exclude-standard', '-z']),
  ]);
  const untracked = others.split('\0');
  const isCode = (file: string) => file !== '' && !isProcessFile(file);
  const files = unique([...(tracked ?? changed), ...untracked])
    .filter(isCode)
    .sort();
  const now = { ...repository, head, branch };
  return {
    now,
    isBaseLost: !tracked,
    conflict: tracked
      ? await findConflict(git, repository, now)
      : `${top} no longer has ${shortCommit(base)}, which the run started from, so its changes cannot be told`,
    dirty: [...changed, ...untracked].filter(isCode),
    changes: await digestFiles(top, files),
  };
}

/** Nothing if git no longer has the base. */
async function findTrackedChanges(git: Git, base: string): Promise<string[] | undefined> {
  try {
    // A plain diff takes the index lock to refresh it, which could fail the agent's own commit.
    // Without the refresh, only `--numstat` leaves out a file that was merely touched.
    const lines = await git.text([
      '-c',
      'diff.autoRefreshIndex=false',
      'diff',
      '--numstat',
      '--no-renames',
      '--no-relative',
      '--ignore-submodules=none',
      '-z',
      base,
      '--',
    ]);
    return lines.split('\0').map((line) => line.replace(/^\S+\t\S+\t/, ''));
  } catch (error) {
    if ((await git.run(['cat-file', '-e', base])).code === 0) throw error;
    return undefined;
  }
}

async function findConflict(
  git: Git,
  before: Repository,
  { top, head, branch }: Repository,
): Promise<string | undefined> {
  if (branch !== before.branch)
    return `${top} is on ${branch ?? 'no branch'}, and the run is on ${before.branch ?? 'no branch'}`;
  if (head === before.head) return undefined;
  if ((await git.run(['merge-base', '--is-ancestor', before.head, 'HEAD'])).code !== 0)
    return `${top} no longer contains ${shortCommit(before.head)}: its history was rewound or rewritten`;
  const commits = await loadCommits(before, before.head, branch);
  const foreign = commits.find(({ origin }) => origin === 'foreign');
  return (
    foreign && `${top} has taken in commits from elsewhere, up to ${shortCommit(foreign.hash)}`
  );
}
