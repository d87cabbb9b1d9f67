import { nextListedTask } from '../specs/listed-tasks';
import type { Spec, Task } from '../specs/project';
import { holdsOf, inWorkOrder, isRunnable } from '../specs/readiness';
import { passesCompletionReview, passesPlanReview } from '../specs/review-policy';
import { isFinished } from '../specs/status';
import { pickListedSpec } from './pick';

export interface NextOptions {
  readonly actor: string | undefined;
  readonly requirePlanReview?: boolean;
  readonly requireCompletionReview?: boolean;
  /** For a caller who has the evidence. Otherwise the recorded status decides. */
  readonly isPlanPassed?: (spec: Spec) => boolean;
}

export type NextStep =
  | {
      readonly status: 'plan' | 'work' | 'completion_review';
      readonly reason:
        'needs_tasks' | 'needs_plan_review' | 'needs_implicit_task' | 'needs_completion_review';
      readonly spec: Spec;
      readonly task?: undefined;
    }
  | {
      readonly status: 'work';
      readonly reason: 'resume_in_progress' | 'ready_task';
      readonly spec: Spec;
      readonly task: Task;
    };

/** flowctl's choice among these specs, by tasks and recorded statuses. `findStep` knows the rest of the way. */
export function findNextStep(specs: readonly Spec[], options: NextOptions): NextStep | undefined {
  for (const spec of specs) {
    const holds = holdsOf(spec);
    // Approval holds back the work. A plan may be part of what is approved.
    const step = holds.every(({ kind }) => kind === 'approval') ? stepIn(spec, options) : undefined;
    if (step && (holds.length === 0 || step.status === 'plan')) return step;
  }
  return undefined;
}

/** Those that `findNextStep` is asked about when no spec is named: of the other formats, the one to go on with. */
export function candidatesOf(specs: readonly Spec[]): Spec[] {
  const listed = pickListedSpec(specs.filter((spec) => !spec.supports('records')));
  return specs.filter((spec) => spec.supports('records') || spec === listed);
}

function stepIn(
  spec: Spec,
  {
    actor,
    requirePlanReview,
    requireCompletionReview,
    isPlanPassed = passesPlanReview,
  }: NextOptions,
): NextStep | undefined {
  const isEmpty = spec.tasks.length === 0;
  if (!spec.supports('records') && !isEmpty) {
    const task = nextListedTask(spec);
    const reason = task?.progress.status === 'todo' ? 'ready_task' : 'resume_in_progress';
    return task && { status: 'work', reason, spec, task };
  }
  if (isEmpty && !spec.skipsPlan) return { status: 'plan', reason: 'needs_tasks', spec };
  if (requirePlanReview && !isPlanPassed(spec))
    return { status: 'plan', reason: 'needs_plan_review', spec };
  if (isEmpty) return { status: 'work', reason: 'needs_implicit_task', spec };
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

/** What a spec without tasks needs, in a few words. */
export const describeEmptySpec = ({ skipsPlan }: Spec): string =>
  skipsPlan ? 'start it without a plan' : 'plan its tasks';
