import { counted, listed } from '../../base/prose';
import { specInBreadcrumb } from '../../pr/breadcrumb';
import { isFailed, type Facts } from './facts';
import type { LandSettings } from './settings';
import { isWithinWaitTime, reviewStatusOf } from './review-status';
import { needsAnswer } from './threads';
import { prNeedsHuman, type PrVerdict } from './verdict';

export const LABEL = 'flow-next:needs-human';

export type Action =
  | 'resume-tail'
  | 'close'
  | 'ci-fix'
  | 'resolve'
  | 'trigger-review'
  | 'request-reviewers'
  | 'label'
  | 'catch-up'
  | 'merge';

/** An action to take, or the verdict when there is none. */
export type LandDecision = PrVerdict | { readonly action: Action; readonly why: string };

export const MERGEABILITY_UNKNOWN: PrVerdict = {
  verdict: 'RESOLVING',
  why: 'GitHub is still checking whether it can be merged',
};

/** What to do about the first condition that a pull request does not meet, or its merge. */
export function decideLanding(
  facts: Facts,
  settings: LandSettings,
  mayMerge: boolean,
): LandDecision {
  return (
    checkEligibility(facts) ??
    checkCi(facts, settings) ??
    checkQa(facts) ??
    checkThreads(facts, settings) ??
    checkReviews(facts, settings) ??
    checkMergeability(facts, mayMerge)
  );
}

/** Waits for `land.patienceMinutes`, then asks for a person. */
export const waitFor = (facts: Facts, settings: LandSettings, why: string): PrVerdict =>
  isWithinWaitTime(facts, settings)
    ? { verdict: 'AWAITING_REVIEW', why }
    : prNeedsHuman(`${why}, ${counted(settings.patienceMinutes, 'minute')} after the last push`);

function checkEligibility(facts: Facts): LandDecision | undefined {
  const { pr, specs, isNamed, obstacle, unpushed } = facts;
  const madeFor = specInBreadcrumb(pr.body);
  if (!isNamed && madeFor !== undefined && !specs.includes(madeFor))
    return prNeedsHuman(
      `its footer names another spec, ${madeFor}: to land it, run "specrill land ${pr.number}"`,
    );
  if (obstacle) return prNeedsHuman(obstacle);
  if (pr.labels.includes(LABEL)) return prNeedsHuman(`it has the label ${LABEL}`);
  if (pr.state === 'CLOSED') return prNeedsHuman('it was closed without a merge');
  if (unpushed) return prNeedsHuman(`the local ${pr.branch} has commits that are not pushed`);
  if (pr.state === 'MERGED') return { action: 'resume-tail', why: 'it is merged' };
  return facts.mustClose ? { action: 'close', why: 'its spec is open on the branch' } : undefined;
}

function checkCi(facts: Facts, settings: LandSettings): LandDecision | undefined {
  const { checks, record } = facts;
  const failed = listed(checks.filter(isFailed).map(({ name }) => name));
  if (checks.some(isFailed))
    return (record.ci_fix_count ?? 0) < settings.ciFixBudget
      ? { action: 'ci-fix', why: `${failed} failed` }
      : {
          action: 'label',
          why: `${failed} failed, and no fix attempts are left (land.ciFixBudget)`,
        };
  const pending = checks.filter(({ bucket }) => bucket !== 'pass' && bucket !== 'skipping');
  if (pending.length > 0)
    return {
      verdict: 'AWAITING_REVIEW',
      why: `waiting for ${listed(pending.map(({ name }) => name))}`,
    };
  return checks.length === 0 ? waitFor(facts, settings, 'no CI checks are reported') : undefined;
}

function checkQa({ qa }: Facts): LandDecision | undefined {
  if (qa && 'unreadable' in qa)
    return prNeedsHuman(`its QA receipt cannot be read: ${qa.unreadable}`);
  return qa?.outcome === 'NEEDS_WORK' ? prNeedsHuman('its QA receipt says NEEDS_WORK') : undefined;
}

function checkThreads(facts: Facts, settings: LandSettings): LandDecision | undefined {
  const open = facts.threads.filter(({ isResolved }) => !isResolved);
  if (open.length === 0) return undefined;
  const why = `it has ${counted(open.length, 'open thread')}`;
  return open.some(needsAnswer)
    ? { action: 'resolve', why }
    : waitFor(facts, settings, `${why} waiting for a reviewer's reply`);
}

function checkReviews(facts: Facts, settings: LandSettings): LandDecision | undefined {
  const { pr, record } = facts;
  const { missing, needsPerson, botReviewed } = reviewStatusOf(facts, settings);
  if (pr.isDraft && !botReviewed && settings.reviewTrigger && record.triggerSha !== pr.head)
    return { action: 'trigger-review', why: 'no automated reviewer has reviewed this draft' };
  const asks = needsPerson && settings.requestReviewers.length > 0;
  const why = missing ?? 'its base branch requires a review';
  if (asks && record.reviewRequestSha !== pr.head) return { action: 'request-reviewers', why };
  if (
    record.land_pushed_sha === pr.head &&
    record.decision_at_push === 'APPROVED' &&
    pr.reviewDecision === 'REVIEW_REQUIRED'
  )
    return { action: 'label', why: "land's own push dismissed its approval" };
  return missing !== undefined || asks ? waitFor(facts, settings, why) : undefined;
}

function checkMergeability(
  { pr: { mergeStateStatus, base } }: Facts,
  mayMerge: boolean,
): LandDecision {
  if (mergeStateStatus === 'UNKNOWN') return MERGEABILITY_UNKNOWN;
  if (mergeStateStatus === 'BEHIND') return { action: 'catch-up', why: `it is behind ${base}` };
  if (mergeStateStatus === 'DIRTY') return { action: 'catch-up', why: `it conflicts with ${base}` };
  return mayMerge
    ? { action: 'merge', why: 'it is ready to merge' }
    : prNeedsHuman('it is ready to merge, but merging is off: merge it, or pass --merge');
}
