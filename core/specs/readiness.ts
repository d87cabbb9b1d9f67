import { unique } from '../base/collections';
import { specEdges, taskEdges } from './dependencies';
import type { Spec, Task } from './project';
import { progressOf } from './status';

/** The ids of the specs that this one waits for: those that are open, and those that are missing. */
export const specBlockers = (spec: Spec): string[] =>
  specEdges(spec)
    .filter(({ target }) => !target?.done)
    .map(({ written }) => written);

/** The ids of the tasks that this one waits for. */
export const taskBlockers = (task: Task): string[] =>
  unique(
    taskEdges(task)
      .filter(({ target }) => !target || progressOf(target).status !== 'done')
      .map(({ target, written }) => target?.id ?? written),
  );

export const isRunnable = (task: Task): boolean =>
  task.record !== undefined &&
  progressOf(task).status === 'todo' &&
  taskBlockers(task).length === 0;

const NO_PRIORITY = 999;

/** By priority, then by number. */
export const inWorkOrder = (spec: Spec): Task[] =>
  spec.tasks.toSorted(
    (a, b) => (a.record?.priority ?? NO_PRIORITY) - (b.record?.priority ?? NO_PRIORITY),
  );
