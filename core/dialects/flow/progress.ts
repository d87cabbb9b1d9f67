import { quote } from '../../base/prose';
import { TASK_STATUSES, type Progress, type Task } from '../../specs/project';
import type { SourceFile } from '../../workspace/source-file';
import { findTraceOfDone } from './done-trace';
import { readStateFile, readTaskSidecar, taskRecordOf, type RuntimeState } from './sidecars';

/** The status that flowctl would print, which is `todo` for most finished tasks in a fresh clone. */
export const recordedStatus = (task: Task): Recorded => task.derive(readRecorded);

interface Recorded {
  readonly status: string;
  readonly source: 'flow-state' | 'committed';
}

function readRecorded(task: Task): Recorded {
  const state = readStateFile(task.state).value;
  return {
    status: state?.status ?? taskRecordOf(task)?.status ?? 'todo',
    source: state ? 'flow-state' : 'committed',
  };
}

export function readProgress(task: Task): Progress {
  const recorded = asProgress(recordedStatus(task));
  if (task.state) {
    const { value, problems } = readStateFile(task.state);
    return value && problems.length === 0
      ? recorded
      : {
          status: 'unknown',
          source: 'flow-state',
          reason: 'its runtime state file cannot be read',
        };
  }
  if (task.sidecar && !taskRecordOf(task))
    return { status: 'unknown', source: 'committed', reason: 'its sidecar cannot be read' };
  if (recorded.status !== 'todo') return recorded;
  if (task.spec.retired && !showsDone(task, task.body)) return { ...recorded, status: 'retired' };
  const reason = whyDone(task);
  return reason ? { status: 'done', source: 'inferred', reason } : recorded;
}

function asProgress({ status: written, source }: Recorded): Progress {
  const status = TASK_STATUSES.find((known) => known === written);
  if (status) return { status, source };
  return { status: 'unknown', source, written, reason: `Specrill does not know ${quote(written)}` };
}

function whyDone(task: Task): string | undefined {
  if (task.spec.done) return 'its spec is closed';
  return showsDone(task, task.body) ? 'its Done summary is filled in' : undefined;
}

/** Whether a fresh clone would read the task as done if it had this body. */
export function readsAsDone(task: Task, body: SourceFile): boolean {
  const status = taskRecordOf(task)?.status ?? 'todo';
  return status === 'done' || (status === 'todo' && showsDone(task, body));
}

function showsDone(task: Task, body: SourceFile | undefined): boolean {
  const trace = body && findTraceOfDone(body);
  return trace === 'evidence' || (trace === 'summary' && !wasReset(task));
}

/** A reset keeps the Done summary. It blanks the evidence and takes the claim keys out of the sidecar. */
function wasReset(task: Task): boolean {
  const { raw = {} } = readTaskSidecar(task.sidecar);
  return !('assignee' in raw) && raw.updated_at !== raw.created_at;
}

/** The sidecar's claim and status fields, overlaid with the runtime state. */
export const runtimeOf = (task: Task): RuntimeState => ({
  ...taskRecordOf(task),
  ...readStateFile(task.state).value,
});
