import { openGit, type Git } from '../../host/git';
import type { Repository } from '../record';

// Git does not say who made a commit for which task, and authors tell nothing when one person works
// on several branches. So a commit is the run's own unless git shows how it came from elsewhere.

export interface Commit {
  readonly hash: string;
  readonly parents: readonly string[];
  /** What a rebase leaves as it was. */
  readonly identity: string;
  /** `copy` is a commit from before the run, rebased or reworded. */
  readonly origin: 'own' | 'foreign' | 'copy';
}

const IDENTITY = '%ae %at %s';

/** The commits that HEAD has and `since` lacks, children first. `branch` is the one that is checked out. */
export async function loadCommits(
  repository: Repository,
  since: string,
  branch: string | null,
): Promise<Commit[]> {
  const git = openGit(repository.top);
  const [range, moves] = await Promise.all([
    readLog(git, `%H%x1f%P%x1f${IDENTITY}%x1f%m`, [
      '--topo-order',
      '--right-only',
      '--cherry-mark',
      `${since}...HEAD`,
      // A base that was merged in lacks what the branch held before the run.
      ...(repository.start ? ['--ignore-missing', `^${repository.start}`] : []),
    ]),
    readReflog(git, 'HEAD'),
  ]);
  const commits = range.map(([hash = '', parents = '', identity = '', mark]) => ({
    hash,
    parents: parents.split(' ').filter(Boolean),
    identity,
    isCopy: mark === '=',
  }));
  const left =
    branch === repository.branch
      ? undefined
      : moves.find(({ how }) => how.startsWith(`checkout: moving from ${repository.branch ?? ''}`));
  const arrived = new Set([
    ...(repository.foreign ?? []),
    ...commits.flatMap(({ parents }) => parents.slice(1)),
    ...moves.filter((move) => move === left || ARRIVAL.test(move.how)).map(({ hash }) => hash),
  ]);
  const isRewritten = !commits.some(({ parents }) => parents.includes(since));
  if (isRewritten && !moves.some(({ hash }) => hash === repository.head))
    for (const hash of await loadSharedCommits(git, commits, since, branch)) arrived.add(hash);
  for (const { hash, parents } of commits)
    if (arrived.has(hash)) for (const parent of parents) arrived.add(parent);

  if (commits.some(({ hash }) => arrived.has(hash))) {
    const log = repository.branch
      ? await readReflog(git, `refs/heads/${repository.branch}`)
      : moves;
    const start = log.findIndex(({ hash }) => hash === (repository.start ?? repository.base));
    for (const made of log.slice(0, start < 0 ? undefined : start)) {
      if (!MADE_HERE.test(made.how)) continue;
      const kept =
        commits.find(({ hash }) => hash === made.hash) ??
        commits.find(({ identity }) => identity === made.identity);
      if (kept) arrived.delete(kept.hash);
    }
  }
  return commits.map(({ isCopy, ...commit }) => ({
    ...commit,
    origin: isCopy ? 'copy' : arrived.has(commit.hash) ? 'foreign' : 'own',
  }));
}

/** Reflog entries that move HEAD to a commit that was there already, and ones that make a commit. */
const ARRIVAL = /^(?:(?:rebase|pull)[^:]*\(start\)|reset:|(?:merge|pull)\b.*: Fast-forward$)/;
const MADE_HERE = /^(?:commit|cherry-pick|revert|am)\b/;

/** With the reflog expired, what another branch holds is taken to have come from it. */
async function loadSharedCommits(
  git: Git,
  commits: readonly { hash: string }[],
  since: string,
  branch: string | null,
): Promise<string[]> {
  const unlessOwn = (prefix: string) => (branch ? [`--exclude=${prefix}${branch}`] : []);
  const only = await git.text([
    'rev-list',
    'HEAD',
    '--not',
    since,
    ...[...unlessOwn(''), '--branches', ...unlessOwn('*/'), '--exclude=*/HEAD', '--remotes'],
    '--',
  ]);
  const unshared = new Set(only.split('\n'));
  return commits.map(({ hash }) => hash).filter((hash) => !unshared.has(hash));
}

/** Newest first. */
async function readReflog(git: Git, ref: string) {
  const entries = await readLog(git, `%H%x1f%gs%x1f${IDENTITY}`, ['-g', '--max-count=2000', ref]);
  return entries.map(([hash = '', how = '', identity = '']) => ({ hash, how, identity }));
}

/** Empty if git no longer knows the revision, as with a branch that was renamed. */
async function readLog(git: Git, format: string, args: readonly string[]): Promise<string[][]> {
  const { stdout } = await git.run([
    'log',
    '--no-show-signature',
    '-z',
    `--format=${format}`,
    ...args,
    '--',
  ]);
  return stdout
    .toString()
    .split('\0')
    .filter(Boolean)
    .map((entry) => entry.split('\x1f'));
}
