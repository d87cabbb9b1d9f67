import type { Progress, Task, TaskStatus } from '../../specs/project';
import { doneSummary, writtenEvidence } from '../../specs/task-body';
import { readStateFile, readTaskSidecar, taskRecordOf, type RuntimeState } from './sidecars';

/** The status that flowctl would print, which is `todo` for most finished tasks in a fresh clone. */
export const recordedStatus = (task: Task): Recorded => task.derive(readRecorded);

interface Recorded {
  readonly status: TaskStatus;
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
  const recorded = recordedStatus(task);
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
  const reason = findTraceOfDone(task);
  return reason ? { status: 'done', source: 'inferred', reason } : recorded;
}

function findTraceOfDone(task: Task): string | undefined {
  if (task.spec.done) return 'its spec is closed';
  const summary = doneSummary(task.body);
  if (summary === '' || /^Blocked:/m.test(summary)) return undefined;
  const { commits, tests, prs } = writtenEvidence(task.body);
  return commits.length + tests.length + prs.length > 0 || !wasReset(task)
    ? 'its Done summary is filled in'
    : undefined;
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
