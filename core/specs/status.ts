import { excerpt, listed } from '../base/prose';
import type { Retirement, Spec, Task } from './project';

export const isDone = (task: Task): boolean => task.progress.status === 'done';

/** Nothing more will happen to it. Only a task that is done meets a dependency or counts as progress. */
export const isSettled = (task: Task): boolean =>
  isDone(task) || task.progress.status === 'retired';

/** Some of its work is done, and none is left. */
export const isFinished = ({ tasks }: Spec): boolean =>
  tasks.some(isDone) && tasks.every(isSettled);

/** The status that Specrill goes by. One that it does not know is given as written. */
export const statusNameOf = ({ progress }: Task): string => progress.written ?? progress.status;

/** "in progress", or a word that we do not know, on one line. */
export const describeStatus = ({ progress: { status, written } }: Task): string =>
  written === undefined ? status.replace('_', ' ') : excerpt(written, 40);

/** "in progress", "done, read from committed files". */
export const describeProgress = (task: Task): string =>
  describeStatus(task) + (task.progress.source === 'inferred' ? ', read from committed files' : '');

export function describeDisagreement(task: Task): string | undefined {
  const { id, disagreement } = task;
  if (!disagreement) return undefined;
  const [local, status] = [excerpt(disagreement.local.replace('_', ' '), 40), describeStatus(task)];
  return {
    'another-task': `${id} is ${status}. This clone's runtime state says ${local}, but of another task that had this id.`,
    moved: `${id} is ${status}: its files have changed since this clone's runtime state said ${local}.`,
    unclear: `${id} is ${local} in this clone's runtime state, which counts, but its files show that it is done.`,
  }[disagreement.cause];
}

/** "open", "done", "retired: superseded by fn-9-other". */
export function describeSpecStatus(spec: { status: string; retired?: Retirement }): string {
  if (!spec.retired) return excerpt(spec.status, 40);
  const { reason, by } = spec.retired;
  return excerpt(`retired: ${reason}${by.length > 0 ? ` by ${listed(by)}` : ''}`, 200);
}
