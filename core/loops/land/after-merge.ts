import { Refusal } from '../../base/errors';
import { listed } from '../../base/prose';
import { isContrary } from '../../evidence/established/gap';
import { findDefaultBranchName } from '../../history/refs';
import { requireBranchName } from '../../host/gh';
import { commitPaths } from '../../host/commit';
import { failureOf } from '../../host/tools';
import { closeQuietly } from '../../operations/specs/specs';
import { sidecarsOf } from '../../pr/close';
import { notifyTrackerInLoop } from '../../trackers/sync/notify';
import { requireEstablished } from '../shared/established';
import type { Tick } from '../shared/runner';
import { readSpec } from '../shared/spec-steps';
import { label, updateRecord, type Landing } from './actions';
import { checkOut, fetchBranch, isAncestor, leaveStandIn } from './checkout';
import type { PullRequest } from './facts';
import { readPr } from './github';
import { projectAt } from './pr-specs';
import { landLedger } from './record';
import { followRelease, guideFor, releaseSoFar, type Release } from './release';
import { prNeedsHuman, type PrVerdict } from './verdict';

const CLOSE_SUBJECT = /^chore\(flow\): close \S+ \(landed PR #\d+\)$/;

/**
 * What follows a merge. Every step can be repeated and nothing is rolled back: the ledger keeps
 * the spec in sight until the origin has its close.
 */
export async function finishAfterMerge(
  landing: Landing,
  pr: PullRequest,
  hasJustMerged = false,
): Promise<PrVerdict> {
  const { tick, project, facts } = landing;
  const { mergeCommit, base } = pr;
  const tip = await checkOut(tick, base);
  if (!mergeCommit || !(await isAncestor(tick, mergeCommit, tip)))
    return prNeedsHuman(`it is merged, but origin/${base} does not contain the merge commit`);
  const atBase = await projectAt(tick, project, tip);
  const open = facts.specs.filter((id) => !atBase.spec(id)?.done);
  const [first] = facts.specs;
  // A merge that someone else has seen through may have had its release.
  const isOwn = first && (hasJustMerged || facts.record.tail_spec !== undefined || open.length > 0);
  if (isOwn) await updateRecord(landing, { tail_spec: first });
  const notify = async () => {
    for (const id of facts.specs)
      await notifyTrackerInLoop(tick, {
        name: 'land.merged',
        id,
        text: `${pr.url} is merged.`,
        evidence: mergeCommit,
        pr: { url: pr.url, state: 'merged' },
      });
  };
  const earlier = await releaseSoFar(landing, mergeCommit);
  if (open.length === 0 && !earlier && !(isOwn && guideFor(landing))) {
    // Nothing is to be pushed, so a person's commits on the base are in nobody's way.
    if (!(await isAncestor(tick, tip, 'HEAD'))) await checkOut(tick, base, true);
    await notify();
    await cleanUp(landing, pr);
    return { verdict: 'MERGED', why: 'merged' };
  }

  await requireOwnCommits(tick, base, tip, earlier);
  await catchUpWithOrigin(tick, base, tip, earlier);
  for (const id of open) {
    // The merge has put other code beside what was reviewed, so receipts are stale by now.
    await requireEstablished(tick, id, (gap) => !isContrary(gap));
    await closeQuietly(id, tick.session);
  }
  await notify();
  for (const id of open) {
    const spec = await readSpec(tick, id);
    const files = [spec.body?.path ?? [], sidecarsOf(spec)].flat();
    await commitPaths(tick.tools, files, `chore(flow): close ${id} (landed PR #${pr.number})`);
  }

  const release = earlier ?? (await followRelease(landing, base, mergeCommit));
  if (typeof release === 'string') return label(landing, `it is merged, but ${release}`);

  const confirmed = await readPr(tick.tools, pr.number);
  if (confirmed.state !== 'MERGED') return prNeedsHuman('GitHub no longer reports it as merged');
  return finishConfirmedMerge(landing, confirmed, open, release);
}

async function finishConfirmedMerge(
  landing: Landing,
  pr: PullRequest,
  closed: readonly string[],
  release: Release | undefined,
): Promise<PrVerdict> {
  const { tick } = landing;
  const tags = release?.tags ?? [];
  const refs = [`HEAD:refs/heads/${pr.base}`, ...tags.map((tag) => `refs/tags/${tag}`)];
  const push = ['push', '--quiet', '--atomic', 'origin', ...refs];
  if ((await tick.tools.tryGit(push)).code !== 0) {
    await catchUpWithOrigin(tick, pr.base, await fetchBranch(tick, pr.base), release);
    const ended = await tick.tools.tryGit(push);
    const [what, advice] =
      closed.length > 0
        ? [`the commit that closes ${listed(closed)}`, 'close specs with "pr create --close"']
        : ['its release', 'set land.release to false'];
    if (ended.code !== 0)
      return prNeedsHuman(
        `it is merged, but ${what} could not be pushed to ${pr.base} (if that takes only pull requests, ${advice}): ${failureOf(['git', ...push], ended).message}`,
      );
  }
  await cleanUp(landing, pr);
  return tags.length > 0
    ? { verdict: 'RELEASED', why: `merged, closed and released as ${listed(tags)}` }
    : { verdict: 'MERGED', why: 'merged and closed' };
}

/** Only a spec's own branch is deleted: any other may be meant to live on. */
async function cleanUp({ tick, specs }: Landing, pr: PullRequest): Promise<void> {
  await leaveStandIn(tick);
  const isOwn = specs.some(({ branch }) => branch === pr.branch);
  if (isOwn && pr.branch !== (await findDefaultBranchName(tick.git))) await deleteBranch(tick, pr);
  await landLedger(tick.session.layout).update(pr.url, () => undefined);
}

/** The push after a merge must not publish a person's commits. */
async function requireOwnCommits(tick: Tick, base: string, tip: string, release?: Release) {
  const known = [tip, ...(release ? [release.head] : [])];
  const subjects = await tick.tools.git(
    ...['log', '--no-merges', '--format=%s', 'HEAD', '--not', ...known, '--'],
  );
  if (subjects.split('\n').some((subject) => subject && !CLOSE_SUBJECT.test(subject)))
    throw new Refusal(
      'base-ahead',
      `The pull request is merged, but the local ${base} has commits that land did not make.`,
      'Push them, or move them to another branch.',
    );
}

/** A rebase would strand a release's tags, and would have to stash uncommitted edits. Those get a merge. */
async function catchUpWithOrigin(
  tick: Tick,
  base: string,
  tip: string,
  release?: Release,
): Promise<void> {
  const { tools } = tick;
  if (await isAncestor(tick, tip, 'HEAD')) return;
  const isEdited = (await tools.git('status', '--porcelain', '--untracked-files=no')) !== '';
  const how = release || isEdited ? 'merge' : 'rebase';
  const command = [how, '--quiet', '--no-autostash'];
  const message = how === 'merge' ? ['--message', `Merge origin/${base}`] : [];
  const ended = await tools.tryGit([...command, ...message, tip]);
  if (ended.code === 0) return;
  await tools.tryGit([how, '--abort']);
  throw failureOf(['git', ...command], ended);
}

/** Each copy goes only if it holds nothing beyond the merged head. One that stays does no harm. */
async function deleteBranch(tick: Tick, { branch, head }: PullRequest): Promise<void> {
  const ref = `refs/heads/${requireBranchName(branch)}`;
  const lease = `--force-with-lease=${ref}:${head}`;
  await tick.tools.tryGit(['push', '--quiet', lease, 'origin', `:${ref}`]);
  if (await isAncestor(tick, ref, head))
    await tick.tools.tryGit(['branch', '--quiet', '-D', branch]);
}
