import { unique } from '../base/collections';
import type { Facts } from '../evidence/established/facts';
import { isChange, type Gap } from '../evidence/established/gap';
import { findReviewGap } from '../evidence/established/review-gaps';
import { unnumberedOf } from '../specs/criteria/unnumbered';
import { goalOf } from '../specs/handovers';
import type { Spec, Task } from '../specs/project';
import { isFinished } from '../specs/status';
import { RECEIPTS } from '../workspace/layout';
import type { SpecProgress } from './stage';

/** All that differs between a loop and a person. */
export interface Asker {
  readonly mayResume: (task: Task) => boolean;
  /** A spec without tasks gets a plan, unless it says otherwise. */
  readonly plans: boolean;
  readonly reviews: boolean;
}

/** How far a spec is, by what is established. */
export const progressOf = (
  spec: Spec,
  facts: Facts,
  { mayResume, plans, reviews }: Asker,
): SpecProgress => ({
  tasks: spec.tasks.map((task) => (mayResume(task) ? 'resumable' : task.progress.status)),
  noPlan: spec.skipsPlan || (spec.tasks.length === 0 && !plans),
  blank: isBlank(spec),
  planDoubted: spec.planReview !== undefined && !isPlanPassed(spec, facts),
  reviews,
  planShipped: isPlanPassed(spec, facts),
  completionShipped: isCompletionPassed(spec, facts),
});

/** Once all is built, a change to the plan is for the completion review to judge. */
export const isPlanPassed = (spec: Spec, facts: Facts): boolean =>
  (isFinished(spec) && spec.planReview?.status === 'ship') ||
  !findReviewGap(spec, 'plan_review', facts);

export const isCompletionPassed = (spec: Spec, facts: Facts): boolean =>
  !findReviewGap(spec, 'completion_review', facts);

/** The gaps that nothing may be built on. Work that waits to be merged is not lost. */
export const brokenGround = (gaps: readonly Gap[], unmerged: readonly string[]): Gap[] =>
  gaps.filter((gap) => (gap.kind === 'work' ? !unmerged.includes(gap.task ?? '') : isChange(gap)));

export const isQaFresh = ({ id }: Spec, { receipts }: Facts): boolean =>
  receipts.some(
    ({ file, record, current }) =>
      file.path === qaReceiptPath(id) && record.id === id && record.qa_outcome && current,
  );

export const needsQa = (spec: Spec, facts: Facts): boolean =>
  /^(?:on|auto)$/.test(spec.project.config.pipeline.qa ?? '') && !isQaFresh(spec, facts);

/** A worker would have nothing to go by. */
export const isBlank = (spec: Spec): boolean =>
  liveCriteria(spec).length + unnumberedOf(spec.body).length === 0 && goalOf(spec) === '';

export const qaReceiptPath = (id: string): string => `${RECEIPTS}/qa-${id}.json`;

export const liveCriteria = ({ criteria }: Spec) =>
  unique(criteria.all.filter(({ retired }) => !retired).map(({ id }) => id));
