import { unique } from '../../../base/collections';
import { Refusal } from '../../../base/errors';
import { listed, quote, requireLine } from '../../../base/prose';
import type { Override } from '../../../specs/done-record';
import type { Retirement, Spec, Task } from '../../../specs/project';
import { findSpec } from '../../../specs/resolve';
import { describeProgress, isSettled } from '../../../specs/status';
import { fieldsOf, writeRecord } from '../../../store/record-write';
import type { Write } from '../../../store/write';
import { requireOpen, SPEC_DEFAULTS, stateFields, updateSpec, writeState } from '../record-plans';
import { readTaskSidecar, taskRecordOf } from '../sidecars';

export function planClose(spec: Spec, now: string, override?: Override): Write[] {
  requireKnownStatus(spec);
  const unfinished = spec.tasks.filter((task) => !isSettled(task));
  if (unfinished.length > 0)
    throw new Refusal(
      'tasks-unfinished',
      `${spec.id} has unfinished tasks: ${listed(unfinished.map((task) => `${task.id} (${describeProgress(task)})`))}.`,
      'Finish them first, or retire the spec.',
      { ways: [{ kind: 'command', label: 'Retire Spec', command: 'retireSpec', spec: spec.id }] },
    );
  const fields = { status: 'done', close_override: override };
  return spec.done ? [] : [updateSpec(spec, now, fields), ...writeSettled(spec.tasks)];
}

/** Closes a spec that will not be finished. What was done stays done. */
export function planRetire(spec: Spec, { reason, by }: Retirement, now: string) {
  requireOpen(spec);
  const retired = { reason, by: unique(by.map((typed) => requireSuccessor(spec, typed))) };
  const left = spec.tasks.filter((task) => !isSettled(task));
  const review = spec.completionReview?.status !== 'ship' && {
    completion_review_status: 'not_required',
    completion_reviewed_at: now,
  };
  const writes = [
    updateSpec(spec, now, { status: 'done', retired, ...review }, SPEC_DEFAULTS),
    ...writeSettled(spec.tasks),
    ...left.flatMap((task) => [
      ...writeStatus(task, 'retired'),
      writeState(task, now, { ...stateFields(task), status: 'retired', blocked_reason: undefined }),
    ]),
  ];
  return { retired, tasks: left.map(({ id }) => id), writes };
}

/** A spec's full id. Anything else is kept as typed: a pull request, or a spec on another branch. */
function requireSuccessor(spec: Spec, typed: string): string {
  const reference = requireLine('reference', typed);
  const other = findSpec(spec.project, reference);
  if (other === spec)
    throw new Refusal(
      'text-invalid',
      `${spec.id} cannot take its own place.`,
      'Name another spec, or a pull request.',
    );
  return other?.id ?? reference;
}

/** Runtime state is not committed, so a fresh clone knows the final statuses only from the sidecars. */
export const writeSettled = (tasks: readonly Task[]): Write[] =>
  tasks.filter(isSettled).flatMap((task) => writeStatus(task, task.progress.status));

/** Nothing else changes, not even the time. */
function writeStatus(task: Task, status: string): Write[] {
  const { sidecar } = task;
  return !sidecar || taskRecordOf(task)?.status === status
    ? []
    : [writeRecord(sidecar.path, sidecar, { ...fieldsOf(sidecar, readTaskSidecar), status })];
}

export function requireKnownStatus({ id, status, isOpen, done }: Spec): void {
  if (!isOpen && !done)
    throw new Refusal(
      'status-unknown',
      `${id} has the status ${quote(status)}, which Specrill does not know.`,
      `To work on it, run "specrill spec reopen ${id}".`,
    );
}
