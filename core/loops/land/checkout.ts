import { Refusal } from '../../base/errors';
import { loadTreeState } from '../../evidence/tree-state';
import { resolveCommits } from '../../history/refs';
import { commitPaths } from '../../host/commit';
import type { PullRequest } from './facts';
import { requireBranchName } from '../../host/gh';
import { requireCleanTree, type Tick } from '../shared/runner';
import { currentBranch, switchTo } from '../shared/spec-steps';

// Land's moves in the work tree. None is forced, so git refuses one that would lose an edit.

export const trackingRefspec = (branch: string): string =>
  `+refs/heads/${requireBranchName(branch)}:refs/remotes/origin/${branch}`;

/** Returns the origin's tip. */
export async function fetchBranch({ tools }: Tick, branch: string): Promise<string> {
  await tools.git('fetch', '--quiet', 'origin', trackingRefspec(branch));
  return tools.git('rev-parse', `refs/remotes/origin/${branch}`);
}

export const isAncestor = async ({ git }: Tick, commit: string, of: string): Promise<boolean> =>
  (await git.run(['merge-base', '--is-ancestor', commit, of])).code === 0;

/** Git lets only one work tree have a branch, so land works on a copy under this prefix. */
const STAND_IN = 'specrill/land/';

export async function isCheckedOutElsewhere(tick: Tick, branch: string): Promise<boolean> {
  const listing = await tick.git.text(['worktree', 'list', '--porcelain']);
  return (
    currentBranch(tick) !== branch && listing.split('\n').includes(`branch refs/heads/${branch}`)
  );
}

/**
 * Checks a branch out, and fast-forwards it if it can. Returns the origin's tip. A branch that
 * another work tree has, or that is to be `spared`, stays as it is, and gets a stand-in.
 */
export async function checkOut(tick: Tick, branch: string, spared = false): Promise<string> {
  await requireCleanTree(tick);
  const tip = await fetchBranch(tick, branch);
  const local = spared || (await isCheckedOutElsewhere(tick, branch)) ? STAND_IN + branch : branch;
  if (!(await resolveCommits(tick.git, [`refs/heads/${local}`]))[0] && local !== branch)
    await tick.tools.git('branch', '--no-track', local, tip);
  await switchTo(tick, local);
  if (await isAncestor(tick, 'HEAD', tip))
    await tick.tools.git('merge', '--quiet', '--ff-only', '--no-autostash', tip);
  return tip;
}

/** Goes back to the branch before it. A stand-in is kept while it has commits that are not pushed. */
export async function leaveStandIn(tick: Tick): Promise<void> {
  const { tools, session, git } = tick;
  const local = currentBranch(tick);
  if (!local?.startsWith(STAND_IN) || session.signal?.aborted) return;
  const { dirty } = await loadTreeState(session.layout, git);
  const hasEdits = dirty.some((file) => !file.startsWith('.flow/'));
  if (hasEdits || (await tools.tryGit(['checkout', '--quiet', '-'])).code !== 0)
    return tick.say(`Staying on ${local}: see "git status".`);
  if (await isAncestor(tick, local, `refs/remotes/origin/${local.slice(STAND_IN.length)}`))
    await tools.tryGit(['branch', '--quiet', '-D', local]);
}

export function requireBranch(tick: Tick, branch: string): void {
  if (![branch, STAND_IN + branch].includes(currentBranch(tick) ?? ''))
    throw new Refusal(
      'branch-changed',
      `The agent switched away from the branch ${branch}.`,
      'Check its changes with "git status" and "git log".',
    );
}

/** False if the origin's branch has moved on from the head that was checked. */
export async function checkOutHead(tick: Tick, pr: PullRequest): Promise<boolean> {
  if ((await checkOut(tick, pr.branch)) !== pr.head) return false;
  if ((await tick.tools.git('rev-parse', 'HEAD')) === pr.head) return true;
  throw new Refusal(
    'branch-diverged',
    `The local ${currentBranch(tick) ?? pr.branch} has commits that are not pushed.`,
    'Push them, or move them to another branch.',
  );
}

/** Commits and pushes an agent's edits. Returns the new head, if the code now differs from `since`. */
export async function pushEdits(
  tick: Tick,
  { branch }: PullRequest,
  since: string,
  subject: string,
): Promise<string | undefined> {
  const { tools, session, git } = tick;
  requireBranch(tick, branch);
  const { dirty } = await loadTreeState(session.layout, git);
  const edits = dirty.filter((file) => !file.startsWith('.flow/'));
  await commitPaths(tools, edits, subject);
  const changed = await tools.git('diff', '--name-only', since, 'HEAD', '--', ':/', ':!.flow');
  if (changed === '') return undefined;
  await tools.git('push', '--quiet', 'origin', `HEAD:refs/heads/${branch}`);
  return tools.git('rev-parse', 'HEAD');
}
