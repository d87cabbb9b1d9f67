import { groupBy, unique } from '../base/collections';
import { changesTo, type Change } from './changed/changed';
import type { Criterion } from './criteria/criterion';
import type { Spec, Task } from './project';

export type CoverageState = 'unplanned' | 'planned' | 'in-progress' | 'done' | 'retired';

export interface Coverage {
  readonly criterion: Criterion;
  readonly state: CoverageState;
  readonly tasks: readonly Task[];
  /** While there are any, it waits for a person's decision, and is not `done`. */
  readonly changes: readonly Change[];
}

/** One entry per id, in document order. */
export function coverageOf(spec: Spec): Coverage[] {
  const { all, byId } = spec.criteria;
  return all
    .filter((criterion) => byId.get(criterion.id) === criterion)
    .map((criterion) => coverageOfCriterion(spec, criterion));
}

export function coverageOfCriterion(spec: Spec, criterion: Criterion): Coverage {
  const tasks = tasksSatisfying(spec, criterion.id);
  const state = criterion.retired ? 'retired' : stateOf(spec, tasks);
  const changes = changesTo(spec, criterion);
  return { criterion, tasks, changes, state: changes.length > 0 ? 'in-progress' : state };
}

export type ShownState = CoverageState | 'changed';

/** The word that a person is shown. */
export const shownState = ({ state, changes }: Coverage): ShownState =>
  changes.length > 0 ? 'changed' : state;

export function tasksSatisfying(spec: Spec, id: string): Task[] {
  return (spec.derive(linksById).get(id) ?? []).map(({ task }) => task);
}

const linksById = (spec: Spec) =>
  groupBy(
    spec.tasks.flatMap((task) => unique(task.satisfies).map((id) => ({ id, task }))),
    ({ id }) => id,
  );

function stateOf(spec: Spec, tasks: readonly Task[]): CoverageState {
  const all = tasks.map((task) => task.progress.status);
  const statuses = all.filter((status) => status !== 'retired');
  if (statuses.length === 0) return 'unplanned';
  // A retired task leaves its share undone, until the spec is reopened and a later task takes it up.
  const isLeftUndone = spec.retired ? all.includes('retired') : all.at(-1) === 'retired';
  if (!isLeftUndone && statuses.every((status) => status === 'done')) return 'done';
  return statuses.some((status) => status === 'done' || status === 'in_progress')
    ? 'in-progress'
    : 'planned';
}
