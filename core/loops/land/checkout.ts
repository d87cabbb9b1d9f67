import { Refusal } from '../../base/errors';
import { loadTreeState } from '../../evidence/tree-state';
import { commitPaths } from '../../host/tools';
import type { PullRequest } from './facts';
import { requireBranchName } from '../../host/gh';
import { requireCleanTree, type Tick } from '../shared/runner';
import { currentBranch, switchTo } from '../shared/spec-steps';

// Land's moves in the work tree. None is forced, so git refuses one that would lose an edit.

/** Returns the origin's tip. */
export async function fetchBranch({ tools }: Tick, branch: string): Promise<string> {
  const tracking = `refs/remotes/origin/${requireBranchName(branch)}`;
  await tools.git('fetch', '--quiet', 'origin', `+refs/heads/${branch}:${tracking}`);
  return tools.git('rev-parse', tracking);
}

export const isAncestor = async ({ git }: Tick, commit: string, of: string): Promise<boolean> =>
  (await git.run(['merge-base', '--is-ancestor', commit, of])).code === 0;

/** Checks a branch out, and fast-forwards it if it can. Returns the origin's tip. */
export async function checkOut(tick: Tick, branch: string): Promise<string> {
  await requireCleanTree(tick);
  const tip = await fetchBranch(tick, branch);
  await switchTo(tick, branch);
  if (await isAncestor(tick, 'HEAD', tip))
    await tick.tools.git('merge', '--quiet', '--ff-only', '--no-autostash', tip);
  return tip;
}

export function requireBranch(tick: Tick, branch: string): void {
  if (currentBranch(tick) !== branch)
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
    `The local ${pr.branch} has commits that are not pushed.`,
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
