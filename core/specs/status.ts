import type { Task } from './project';
import {
  readStateFile,
  readTaskSidecar,
  type RuntimeState,
  type TaskStatus,
} from '../dialects/flow/sidecars';
import { doneSummary, writtenEvidence } from './task-body';

export interface Progress {
  /** `unknown` when the file that would say cannot be read. */
  readonly status: TaskStatus | 'unknown';
  /** `inferred`: no file records the status, and the committed ones show that the task was finished. */
  readonly source: 'flow-state' | 'committed' | 'inferred';
  /** Why the status is inferred or unknown. */
  readonly reason?: string;
}

/** Where a task stands. Views, coverage and the choice of the next task all use this one answer. */
export const progressOf = (task: Task): Progress => task.derive(judge);

/** The status that flowctl would print, which is `todo` for most finished tasks in a fresh clone. */
export const recordedStatus = (task: Task): Recorded => task.derive(readRecorded);

interface Recorded {
  readonly status: TaskStatus;
  readonly source: 'flow-state' | 'committed';
}

function readRecorded(task: Task): Recorded {
  const state = readStateFile(task.state).value;
  return {
    status: state?.status ?? task.record?.status ?? 'todo',
    source: state ? 'flow-state' : 'committed',
  };
}

function judge(task: Task): Progress {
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
  if (task.sidecar && !task.record)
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
  ...task.record,
  ...readStateFile(task.state).value,
});

/** "in progress", "done, read from committed files". */
export function describeProgress(task: Task): string {
  const { status, source } = progressOf(task);
  return status.replace('_', ' ') + (source === 'inferred' ? ', read from committed files' : '');
}
