import { Refusal } from '../../base/errors';
import { openGit } from '../../host/git';
import { observe, type Observed } from '../observe';
import type { Repository, Run } from '../record';
import { qualifiedPath } from '../scope';
import { loadCommits, type Commit } from './own-commits';

/** Goes on from where the repositories now are. What the new history brought in or took away is not the run's doing. */
export async function acceptHistory(run: Run, observed: Observed): Promise<Run> {
  if (!observed.conflict)
    throw new Refusal(
      'decision-invalid',
      'The branch and its history have not changed.',
      'There is nothing to accept.',
    );
  if (observed.isBaseLost)
    throw new Refusal(
      'history-conflict',
      `${observed.conflict}.`,
      `Run "specrill run cancel ${run.task} --reason <why>", and open a new run.`,
    );
  const repositories = await Promise.all(
    run.repositories.map((before, index) =>
      accept(run, before, observed.repositories[index] ?? before, observed),
    ),
  );
  return { ...run, repositories };
}

async function accept(
  run: Run,
  before: Repository,
  now: Repository,
  observed: Observed,
): Promise<Repository> {
  const commits = await loadCommits(before, before.base, now.branch);
  const own = commits.filter(({ origin }) => origin === 'own');
  // For a merge, `--cc` names the files that it did not simply take from one of its parents.
  const touched = await openGit(now.top).text(
    ['diff-tree', '--stdin', '--root', '-r', '--cc', '--name-only', '--no-commit-id', '-z'],
    `${own.map(({ hash }) => hash).join('\n')}\n`,
  );
  const suspects = new Set([
    ...touched.split('\0').map((file) => qualifiedPath(now.key, file)),
    ...observed.uncommitted,
    // Once a commit is shared and its reflog has expired, only this shows whose change it was.
    ...run.seen.paths,
  ]);
  const changed = new Set(observed.paths.filter((file) => suspects.has(file)));
  const isOwn = ([file]: [string, unknown]) => changed.has(qualifiedPath(now.key, file));

  const foreign = commits.filter(({ origin }) => origin === 'foreign').map(({ hash }) => hash);
  const base = foreign.length > 0 ? findNewBase(commits) : undefined;
  const moved = { ...now, foreign, ...(base && { base, start: now.start ?? now.base }) };
  const [changes = {}] = (await observe([{ ...moved, baseline: {} }])).changes;
  const baseline = [
    ...Object.entries(changes).filter((entry) => !isOwn(entry)),
    ...Object.entries(before.baseline).filter(isOwn),
  ];
  return { ...moved, baseline: Object.fromEntries(baseline) };
}

/** The newest commit that holds none of the run's work. */
function findNewBase(commits: readonly Commit[]): string | undefined {
  const holdsWork = new Set<string>();
  for (const { hash, parents, origin } of commits.toReversed())
    if (origin === 'own' || parents.some((parent) => holdsWork.has(parent))) holdsWork.add(hash);
  return commits.find(({ hash }) => !holdsWork.has(hash))?.hash;
}
