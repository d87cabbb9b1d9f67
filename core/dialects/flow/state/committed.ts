import type { Task } from '../../../specs/project';
import { doneSummary } from '../../../specs/task-body';
import type { SourceFile } from '../../../workspace/source-file';
import { findTraceOfDone } from '../done-trace';
import { readTaskSidecar } from '../sidecars';

// What a task's own files say of its status, which is all that a fresh clone knows.

/** As they are, or as a plan would leave them. */
export type TaskFiles = Pick<Task, 'spec' | 'body' | 'sidecar'>;

export interface Shown {
  readonly status: string;
  /** Present when the sidecar does not say so itself. */
  readonly reason?: string;
}

export function shownBy(files: TaskFiles): Shown {
  const { spec, sidecar } = files;
  const status = readTaskSidecar(sidecar).value?.status ?? 'todo';
  if (status !== 'todo') return { status };
  if (spec.retired && !showsDone(files)) return { status: 'retired' };
  if (spec.done) return { status: 'done', reason: 'its spec is closed' };
  if (showsDone(files)) return { status: 'done', reason: 'its Done summary is filled in' };
  const note = findBlockedNote(files);
  return note === undefined ? { status } : { status: 'blocked', reason: note };
}

/** Whether a fresh clone would read the task as done if it had this body. */
export function readsAsDone({ spec, sidecar }: Task, body: SourceFile): boolean {
  const status = readTaskSidecar(sidecar).value?.status ?? 'todo';
  return status === 'done' || (status === 'todo' && showsDone({ spec, sidecar, body }));
}

function showsDone(files: TaskFiles): boolean {
  const trace = files.body && findTraceOfDone(files.body);
  return trace === 'evidence' || (trace === 'summary' && !wasReset(files));
}

/** The reason that `block` wrote last. A reset may leave the note behind, and so may an unblock. */
function findBlockedNote(files: TaskFiles): string | undefined {
  if (!files.body?.text.includes('Blocked:') || !trustsNote(files)) return undefined;
  const [, ...notes] = doneSummary(files.body).split(/^Blocked:[ \t]*\n/m);
  return notes.at(-1)?.trim();
}

export const trustsNote = (files: TaskFiles): boolean =>
  !wasReset(files) && readTaskSidecar(files.sidecar).raw?.unblocked_at === undefined;

/** A reset keeps the Done summary. It blanks the evidence and takes the claim keys out of the sidecar. */
export function wasReset(files: TaskFiles): boolean {
  const { raw = {} } = readTaskSidecar(files.sidecar);
  return !hasClaimKeys(files) && raw.updated_at !== raw.created_at;
}

export const hasClaimKeys = ({ sidecar }: TaskFiles): boolean =>
  'assignee' in (readTaskSidecar(sidecar).raw ?? {});
