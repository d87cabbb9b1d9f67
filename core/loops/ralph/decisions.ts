import type { Receipt } from '../../evidence/receipts';
import { planDigest, type ReviewKind } from '../../evidence/review/subject';
import type { Progress, Spec, Task } from '../../specs/project';
import { holdsOf, isParked } from '../../specs/readiness';
import { isExcused } from '../../specs/review-policy';
import { isFinished } from '../../specs/status';
import { findNextStep } from '../../steps/next';

// Ralph's decisions. Nothing here reads a file or starts a program.

export interface Step {
  readonly kind: ReviewKind | 'close';
  readonly spec: Spec;
  readonly task?: Task | undefined;
  readonly reason: string;
}

export type ReviewRecord = Pick<Receipt['record'], 'type' | 'id' | 'verdict' | 'plan_sha256'>;

export interface PickFacts {
  readonly actor: string;
  readonly requirePlanReview: boolean;
  readonly reviewsCompletion: (spec: Spec) => boolean;
  readonly isPlanPassed?: (spec: Spec) => boolean;
  /** The code has changed since its completion review. */
  readonly isOutdated?: (spec: Spec) => boolean;
  readonly completionReceipt: (spec: Spec) => ReviewRecord | undefined;
}

/** Finished specs are closed first, since others may wait for them. A spec without tasks, or a parked one, is passed over. */
export function pickStep(specs: readonly Spec[], facts: PickFacts): Step | undefined {
  const planned = specs.filter((spec) => isPlanned(spec) && !isParked(spec));
  const closable = planned.find(
    (spec) =>
      isFinished(spec) &&
      (!facts.reviewsCompletion(spec) || isExcused(spec) || hasShipped(spec, facts)),
  );
  if (closable) return { kind: 'close', spec: closable, reason: 'all_done' };
  for (const spec of planned.filter((each) => holdsOf(each).length === 0)) {
    const next = findNextStep([spec], facts);
    if (next) return { ...next, kind: next.status === 'work' ? 'impl' : 'plan' };
    if (isFinished(spec)) return { kind: 'completion', spec, reason: 'needs_completion_review' };
  }
  return undefined;
}

export const isPlanned = ({ isOpen, broken, tasks }: Spec): boolean =>
  isOpen && !broken && tasks.length > 0;

/** A task added after the review is one that the reviewer never saw. */
function hasShipped(spec: Spec, facts: PickFacts): boolean {
  const receipt = facts.completionReceipt(spec);
  return (
    spec.completionReview?.status === 'ship' &&
    passes(receipt, 'completion', spec.id) &&
    !facts.isOutdated?.(spec) &&
    (!receipt?.plan_sha256 || receipt.plan_sha256 === planDigest(spec))
  );
}

export const passes = (receipt: ReviewRecord | undefined, kind: ReviewKind, id: string): boolean =>
  receipt?.type === `${kind}_review` && receipt.id === id && receipt.verdict === 'SHIP';

export interface Ending {
  readonly verdict: 'NO_WORK' | 'STOPPED' | 'FAILED' | 'MAX_ITERATIONS' | 'NEEDS_HUMAN';
  readonly reason: string;
}

export const exitCodeOf = ({ verdict }: Pick<Ending, 'verdict'>): number =>
  verdict === 'NO_WORK' || verdict === 'STOPPED' ? 0 : 1;

/** Why an iteration was cut short. */
export type Interruption =
  Ending | { readonly verdict: 'RETRY' | 'TIMEOUT'; readonly reason: string };

/** An agent may give up, but cannot declare success: a promise of COMPLETE means nothing. */
export function findInterruption(answer: string): Interruption | undefined {
  const [escalation] =
    /NOT_RETRYABLE: artifact unchanged since last verdict|ESCALATE: reviewer requested human review/.exec(
      answer,
    ) ?? [];
  if (escalation) return { verdict: 'NEEDS_HUMAN', reason: escalation };
  const promise = [...answer.matchAll(/<promise>(FAIL|RETRY)<\/promise>/g)].at(-1)?.[1];
  if (promise === 'FAIL') return { verdict: 'FAILED', reason: 'the agent gave up' };
  return promise ? { verdict: 'RETRY', reason: 'the agent asked for another try' } : undefined;
}

export interface TaskFacts {
  readonly status: Progress['status'];
  /** Its receipt passes, or no review is wanted. */
  readonly shipped: boolean;
  readonly interruption: Interruption['verdict'] | undefined;
  readonly attempts: number;
  readonly maxAttempts: number;
}

/** What an iteration means for its task. Only the worker's own failure uses an attempt. */
export function judgeTask({ status, shipped, interruption, attempts, maxAttempts }: TaskFacts): {
  reset: boolean;
  attempts: number;
  block: boolean;
} {
  const reset = status === 'done' && !shipped;
  const isUnfinished = reset || (status !== 'done' && status !== 'blocked' && status !== 'retired');
  const isUsed = isUnfinished && (interruption === undefined || interruption === 'RETRY');
  const used = attempts + Number(isUsed);
  return { reset, attempts: used, block: isUsed && used >= maxAttempts };
}

/** Asked only when a step is due, so a run that needs exactly its cap still ends well. */
export const findCapEnding = (iteration: number, cap: number): Ending | undefined =>
  iteration > cap
    ? { verdict: 'MAX_ITERATIONS', reason: `work is left after iteration ${cap}` }
    : undefined;
