import { Refusal } from '../../base/errors';
import { listed } from '../../base/prose';
import type { Spec, Task } from '../../specs/project';
import { doneSummary } from '../../specs/task-body';
import { fieldsOf, writeRecord, type Fields } from '../../store/record-write';
import type { Write } from '../../store/write';
import { readSpecSidecar, readStateFile, readTaskSidecar } from './sidecars';
import { hasClaimKeys, wasReset } from './state/committed';
import { stateInForce, tieFor } from './state/tie';
import { emptyTracker } from './templates';

// The writes that change a few fields of a sidecar or state file, and keep the rest.

/** What flowctl fills in when it reads a spec, and stores with its next change of flag, review or title. */
export const SPEC_DEFAULTS: Fields = {
  branch_name: null,
  depends_on_epics: [],
  plan_review_status: 'unknown',
  plan_reviewed_at: null,
  completion_review_status: 'unknown',
  completion_reviewed_at: null,
  default_impl: null,
  default_review: null,
  default_sync: null,
  plan_review_rounds: 0,
  impl_review_rounds: {},
  tracker: emptyTracker(),
};

export function updateSpec(spec: Spec, now: string, changes: Fields, defaults: Fields = {}): Write {
  const sidecar = requireSidecar(spec);
  return writeRecord(sidecar.path, sidecar, {
    ...defaults,
    ...fieldsOf(sidecar, readSpecSidecar),
    ...changes,
    updated_at: now,
  });
}

export function updateTask(task: Task, now: string, changes: Fields): Write {
  const sidecar = requireSidecar(task);
  // In a sidecar without the claim keys, a new time alone would read as a reset.
  const wouldSeemReset = !hasClaimKeys(task) && !wasReset(task) && doneSummary(task.body) !== '';
  return writeRecord(sidecar.path, sidecar, {
    ...taskFields(task),
    ...(wouldSeemReset && { assignee: null }),
    ...changes,
    updated_at: now,
  });
}

/** With the 0.x names for its spec brought up to date, as flowctl does. */
export function taskFields(task: Task): Fields {
  const { epic, epic_id, ...fields } = fieldsOf(requireSidecar(task), readTaskSidecar);
  return { spec: epic, spec_id: epic_id, ...fields };
}

export const stateFields = (task: Task): Fields => fieldsOf(stateInForce(task), readStateFile);

export const statePath = ({ spec }: Task, id: string): string =>
  `${spec.project.snapshot.layout.state}/tasks/${id}.state.json`;

/** Replaces the whole state file. `beside` are the same move's writes to the task's own files. */
export const writeState = (
  task: Task,
  now: string,
  fields: Fields,
  beside: readonly Write[] = [],
): Write =>
  writeRecord(statePath(task, task.id), task.state, {
    ...fields,
    updated_at: now,
    specrill: tieFor(task, now, beside),
  });

/** One move: the writes to a task's own files, and then its state. */
export const withState = (
  task: Task,
  now: string,
  writes: readonly Write[],
  fields: Fields,
): Write[] => [...writes, writeState(task, now, fields, writes)];

function requireSidecar(owner: Spec | Task) {
  const { id, sidecar } = owner;
  if (!sidecar)
    throw new Refusal(
      'sidecar-missing',
      `${id} has no .json sidecar.`,
      'spec' in owner
        ? 'Run "specrill check --fix" to create it.'
        : 'Restore it from git, or create it with the quick fix in the editor.',
    );
  return sidecar;
}

export function requireOpen(spec: Spec): void {
  fieldsOf(spec.sidecar, readSpecSidecar);
  if (spec.done)
    throw new Refusal(
      'spec-closed',
      `${spec.id} is closed.`,
      'Reopen it, or put further work in a new spec.',
      { ways: [{ kind: 'command', label: 'Reopen Spec', command: 'reopenSpec', spec: spec.id }] },
    );
}

export function requireNoTasks({ id, tasks }: Spec): void {
  if (tasks.length > 0)
    throw new Refusal(
      'tasks-exist',
      `${id} already has ${listed(tasks.map((task) => task.id))}.`,
      'Only a spec without tasks can be built without a plan. Work on the tasks that it has.',
    );
}
