import { firstFilled } from '../base/collections';
import type { Environment } from '../workspace/layout';
import type { Spec, Task } from './project';

/** Where a choice of reviewer can come from. */
export interface ReviewContext {
  readonly spec: Pick<Spec, 'project'> & Partial<Pick<Spec, 'agents'>>;
  readonly task?: Task;
  /** From the command line, or from a loop's own settings. */
  readonly flag?: string;
  readonly env: Environment;
}

/** The flag, else the task's, the spec's, `FLOW_REVIEW_BACKEND`, then `review.backend`. */
export const reviewerOf = ({ spec, task, flag, env }: ReviewContext): string | undefined =>
  firstFilled([
    flag,
    task?.agents.reviewer,
    spec.agents?.reviewer,
    env.FLOW_REVIEW_BACKEND,
    spec.project.config.review.backend,
  ]);

/** Work needs a review unless its reviewer is not set, or is `none` or `ask`. */
export function needsReview(context: ReviewContext): boolean {
  const reviewer = reviewerOf(context);
  return reviewer !== undefined && !/^(?:none|ask)$/i.test(reviewer);
}

/** Only `ship` passes. A plan that changed since is `stale`. */
export const passesPlanReview = ({ planReview }: Spec): boolean => planReview?.status === 'ship';

/** Policy excused it from a completion review. A change to its plan takes that back. */
export const isExcused = ({ completionReview }: Spec): boolean =>
  completionReview?.status === 'not_required';

/** It shipped, or policy excused it. Every gate accepts these two and nothing else. */
export const passesCompletionReview = (spec: Spec): boolean =>
  spec.completionReview?.status === 'ship' || isExcused(spec);
