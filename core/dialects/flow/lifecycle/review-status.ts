import type { Spec } from '../../../specs/project';
import { isExcused, passesPlanReview } from '../../../specs/review-policy';
import type { Fields } from '../../../store/record-write';
import type { Write } from '../../../store/write';
import { SPEC_DEFAULTS, updateSpec } from '../record-plans';

interface NewStatus {
  readonly kind: 'plan' | 'completion';
  readonly status: string;
  /** Write only if this is the status now. */
  readonly ifCurrent?: string | undefined;
}

/** With the fields as they are afterwards, which flowctl prints, and the reason if nothing is written. */
export function planReviewStatus(spec: Spec, { kind, status, ifCurrent }: NewStatus, now: string) {
  const review = kind === 'plan' ? spec.planReview : spec.completionReview;
  const current = review?.status ?? 'unknown';
  const fieldsWith = (value: string, at: string | null) => ({
    [`${kind}_review_status`]: value,
    [`${kind}_reviewed_at`]: at,
  });
  const unwritten = (why: string) => ({
    fields: fieldsWith(current, review?.at ?? null),
    writes: [],
    why,
  });
  if (ifCurrent !== undefined && ifCurrent !== current) return unwritten(`it is not ${ifCurrent}`);
  if (status === 'not_required' && spec.tasks.length !== 1)
    return unwritten('only a spec with exactly one task can be excused');
  const fields = fieldsWith(status, now);
  return { fields, writes: [updateSpec(spec, now, fields, SPEC_DEFAULTS)], why: undefined };
}

export const excuseTakenBack = (spec: Spec): Fields =>
  isExcused(spec) ? { completion_review_status: 'unknown', completion_reviewed_at: null } : {};

/** A review passed the plan that it read, and no other. */
export const reviewsTakenBack = (spec: Spec): Fields => ({
  ...(passesPlanReview(spec) && { plan_review_status: 'stale' }),
  ...excuseTakenBack(spec),
});

/** The sidecar's change that goes with a new body. */
export const writeReplanned = (spec: Spec, { before, after }: Write, now: string): Write =>
  updateSpec(spec, now, before === after ? excuseTakenBack(spec) : reviewsTakenBack(spec));
