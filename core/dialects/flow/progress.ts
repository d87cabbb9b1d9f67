import { quote } from '../../base/prose';
import { TASK_STATUSES, type Progress, type Task } from '../../specs/project';
import { statusNameOf } from '../../specs/status';
import { readStateFile, taskRecordOf, type RuntimeState } from './sidecars';
import { shownBy } from './state/committed';
import { stateInForce } from './state/tie';

/**
 * The status that flowctl would print, which is `todo` for most finished tasks in a fresh clone.
 * Runtime state that the task's files have overtaken is left out.
 */
export const recordedStatus = (task: Task): Recorded => task.derive(readRecorded);

interface Recorded {
  readonly status: string;
  readonly source: 'flow-state' | 'committed';
}

function readRecorded(task: Task): Recorded {
  if (task.entry) return { status: statusNameOf(task), source: 'committed' };
  const state = readStateFile(stateInForce(task)).value;
  return {
    status: state?.status ?? taskRecordOf(task)?.status ?? 'todo',
    source: state ? 'flow-state' : 'committed',
  };
}

export function readProgress(task: Task): Progress {
  if (stateInForce(task)) {
    const { value, problems } = readStateFile(task.state);
    return value && problems.length === 0
      ? asProgress(recordedStatus(task))
      : {
          status: 'unknown',
          source: 'flow-state',
          reason: 'its runtime state file cannot be read',
        };
  }
  if (task.sidecar && !taskRecordOf(task))
    return { status: 'unknown', source: 'committed', reason: 'its sidecar cannot be read' };
  const { status, reason } = shownBy(task);
  return reason !== undefined && (status === 'done' || status === 'blocked')
    ? { status, source: 'inferred', reason }
    : asProgress({ status, source: 'committed' });
}

function asProgress({ status: written, source }: Recorded): Progress {
  const status = TASK_STATUSES.find((known) => known === written);
  if (status) return { status, source };
  return { status: 'unknown', source, written, reason: `Specrill does not know ${quote(written)}` };
}

/** The sidecar's claim and status fields, overlaid with the runtime state. */
export const runtimeOf = (task: Task): RuntimeState => ({
  ...taskRecordOf(task),
  ...readStateFile(stateInForce(task)).value,
});

export function blockedReasonOf(task: Task): string | undefined {
  const { status, reason } = task.progress;
  return status === 'blocked' ? (runtimeOf(task).blocked_reason ?? reason) : undefined;
}
