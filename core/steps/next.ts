import type { Spec, Task } from '../specs/project';
import { holdsOf, inWorkOrder, isRunnable } from '../specs/readiness';
import { passesCompletionReview, passesPlanReview } from '../specs/review-policy';
import { isFinished } from '../specs/status';

export interface NextOptions {
  readonly actor: string | undefined;
  readonly requirePlanReview?: boolean;
  readonly requireCompletionReview?: boolean;
}

export type NextStep =
  | {
      readonly status: 'plan' | 'completion_review';
      readonly reason: string;
      readonly spec: Spec;
      readonly task?: undefined;
    }
  | {
      readonly status: 'work';
      readonly reason: 'resume_in_progress' | 'ready_task';
      readonly spec: Spec;
      readonly task: Task;
    };

/** The first thing to do in these specs. The CLI, the tree and the status bar all show this one answer. */
export function findNextStep(specs: readonly Spec[], options: NextOptions): NextStep | undefined {
  for (const spec of specs) {
    const step = holdsOf(spec).length > 0 ? undefined : stepIn(spec, options);
    if (step) return step;
  }
  return undefined;
}

function stepIn(
  spec: Spec,
  { actor, requirePlanReview, requireCompletionReview }: NextOptions,
): NextStep | undefined {
  if (requirePlanReview && !passesPlanReview(spec))
    return { status: 'plan', reason: 'needs_plan_review', spec };
  const tasks = inWorkOrder(spec);
  const own = tasks.find(
    (task) =>
      task.progress.status === 'in_progress' &&
      task.assignee === actor &&
      holdsOf(task).length === 0,
  );
  if (own) return { status: 'work', reason: 'resume_in_progress', spec, task: own };
  const task = tasks.find(isRunnable);
  if (task) return { status: 'work', reason: 'ready_task', spec, task };
  if (requireCompletionReview && isFinished(spec) && !passesCompletionReview(spec))
    return { status: 'completion_review', reason: 'needs_completion_review', spec };
  return undefined;
}
