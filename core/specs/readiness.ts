import { unique } from '../base/collections';
import type { Spec, Task } from './project';

/** The ids of the specs that this one waits for: those that are open, and those that are missing. */
export const specBlockers = (spec: Spec): string[] =>
  spec.edges.filter(({ target }) => !target?.done).map(({ written }) => written);

/** The ids of the tasks that this one waits for. */
export const taskBlockers = (task: Task): string[] =>
  unique(
    task.edges
      .filter(({ target }) => !target || target.progress.status !== 'done')
      .map(({ target, written }) => target?.id ?? written),
  );

export const isRunnable = (task: Task): boolean =>
  !task.broken && task.progress.status === 'todo' && taskBlockers(task).length === 0;

const NO_PRIORITY = 999;

/** By priority, then by number. */
export const inWorkOrder = (spec: Spec): Task[] =>
  spec.tasks.toSorted((a, b) => (a.priority ?? NO_PRIORITY) - (b.priority ?? NO_PRIORITY));
