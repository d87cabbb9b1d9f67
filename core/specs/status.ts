import type { Task } from './project';

/** "in progress", "done, read from committed files". */
export function describeProgress(task: Task): string {
  const { status, source } = task.progress;
  return status.replace('_', ' ') + (source === 'inferred' ? ', read from committed files' : '');
}
