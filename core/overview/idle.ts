import { ifGitFails, type Git } from '../host/git';
import type { RunReport } from '../runs/report';
import type { Spec, Task } from '../specs/project';

/** A claim that was made on a Friday is not yet idle on Monday morning. */
export const IDLE_DAYS = 3;
const DAY_MS = 86_400_000;

/** Whole days since a task in progress was last recorded. Zero for any other, and where no time is known. */
export const daysSince = ({ progress, updatedAt = '' }: Task, now: number): number =>
  progress.status === 'in_progress' ? Math.floor((now - Date.parse(updatedAt)) / DAY_MS) || 0 : 0;

/**
 * The ids of the claimed tasks that, for days, have had no event in a run, no commit that names
 * them and none on their spec's branch. One git call, and none unless a claim is that old.
 */
export async function findIdle(
  specs: readonly Spec[],
  git: Git | undefined,
  runs: readonly RunReport[],
  now: number,
): Promise<Set<string>> {
  const since = now - IDLE_DAYS * DAY_MS;
  const isRunning = ({ id }: Task) =>
    runs.some(({ task, events }) => task === id && events.some((e) => Date.parse(e.time) > since));
  const old = specs
    .flatMap(({ tasks }) => tasks)
    .filter((task) => daysSince(task, now) >= IDLE_DAYS && !isRunning(task));
  const commits = git && old.length > 0 ? await loadCommitsSince(git, since) : [];
  const isWorkedOn = ({ id, shortId, spec }: Task) =>
    commits.some(
      ({ branches, words }) =>
        branches.includes(spec.branch) || words.has(id) || words.has(shortId),
    );
  return new Set(old.filter((task) => !isWorkedOn(task)).map(({ id }) => id));
}

async function loadCommitsSince(git: Git, since: number) {
  const log = await git
    .text([
      ...['log', '--all', '-z', '--no-show-signature', '--decorate=short', '--format=%D%n%B'],
      `--since=${new Date(since).toISOString()}`,
    ])
    .catch(ifGitFails(''));
  return log.split('\0').map((record) => {
    const [refs = '', ...message] = record.split('\n');
    return {
      branches: refs.split(', ').map((ref) => ref.replace(/^(?:HEAD -> |origin\/)/, '')),
      words: new Set(message.join('\n').match(/[\w-]+\.\d+/g)),
    };
  });
}
