import { counted, excerpt, listed } from '../base/prose';
import type { Waiting } from '../inbox/waiting';
import { childrenOf, isGoal } from '../specs/goals';
import { handleOf } from '../specs/ids';
import { CURRENT, type Spec } from '../specs/project';
import { holdsIn, type Hold } from '../specs/readiness';
import { isFinished } from '../specs/status';
import { awaitsReady, isBegun } from './pick';
import { isBlank } from './progress';

/** In the order in which a person asks. A `current` spec says what is built, and is never work. */
export const GROUP_LABELS = {
  'needs-you': 'Needs you',
  'in-progress': 'In progress',
  ready: 'Ready',
  waiting: 'Waiting',
  draft: 'Draft',
  current: 'Current',
  closed: 'Closed',
} as const;
export type GroupName = keyof typeof GROUP_LABELS;
export const GROUP_NAMES = Object.keys(GROUP_LABELS) as GroupName[];

export interface SpecGroup {
  readonly name: GroupName;
  /** The reason in a few words, for a row or a chip. */
  readonly state: string;
  /** Whole sentences, which may hold a user's text. */
  readonly reason: string;
}

/** Where a spec of any format stands. `waiting` is its project's inbox, from one call of `waitingOf`. */
export function groupOf(spec: Spec, waiting: readonly Waiting[]): SpecGroup {
  if (spec.done)
    return spec.retired
      ? group('closed', 'retired', 'It was closed without being finished.')
      : group('closed', 'done', 'It is closed.');
  if (spec.status === CURRENT && !spec.supports('records'))
    return group('current', 'current', 'It says what is built, and has no work.');
  const holds = holdsIn([spec]);
  return needOf(spec, waiting, holds) ?? waitOf(spec, holds) ?? workOf(spec);
}

const group = (name: GroupName, state: string, reason: string): SpecGroup => ({
  name,
  state,
  reason,
});

const NEEDS: Record<Waiting['kind'], string> = {
  scope: 'run asks',
  brake: 'run asks',
  comprehension: 'run asks',
  budget: 'run asks',
  manual: 'run asks',
  history: 'run asks',
  spent: 'out of budget',
  conflict: 'merge conflict',
  sync: 'sync conflict',
  unreadable: 'unreadable',
  question: 'question',
  changed: 'criterion changed',
  blocked: 'blocked',
  undone: 'changes undone',
  loop: 'loop stopped',
};

/** A kind of waiting in a few words. */
export const needLabelOf = (kind: Waiting['kind']): string => NEEDS[kind];

function needOf(spec: Spec, waiting: readonly Waiting[], holds: readonly Hold[]) {
  const own = waiting.filter((item) => item.spec === spec.id);
  const [first] = own;
  if (first) {
    const alike = own.filter(({ kind }) => kind === first.kind).length;
    const state =
      first.kind === 'question' && alike > 1 ? counted(alike, 'question') : NEEDS[first.kind];
    const lead = first.kind === 'blocked' ? `${first.task} is blocked: ` : '';
    return group('needs-you', state, lead + (excerpt(first.text, 300) || 'It has a question.'));
  }
  const unreadable = holds.find(({ kind }) => kind === 'unreadable');
  if (unreadable) return group('needs-you', 'unreadable', unreadable.text);
  const children = childrenOf(spec);
  return children.length > 0 && !holds.some(({ kind }) => kind === 'dependency')
    ? group('needs-you', 'to close', 'It is a goal, and its children are closed.')
    : undefined;
}

function waitOf(spec: Spec, holds: readonly Hold[]): SpecGroup | undefined {
  const find = (kind: Hold['kind']) => holds.find((hold) => hold.kind === kind && !hold.task);
  const [status, dependency, approval] = [find('status'), find('dependency'), find('approval')];
  if (status) return group('waiting', excerpt(spec.status, 40), status.text);
  if (dependency)
    return group('waiting', `waits for ${listed(dependency.ids.map(handleOf))}`, dependency.text);
  return approval && spec.tasks.length > 0
    ? group('waiting', 'not approved', 'It has no approval on record.')
    : undefined;
}

function workOf(spec: Spec): SpecGroup {
  const { tasks } = spec;
  if (isFinished(spec))
    return group('in-progress', 'finished', 'Its tasks are done, and it is not closed.');
  if (isBegun(spec)) {
    const active = tasks.filter((task) => task.progress.status === 'in_progress' && !task.isParent);
    if (active.length === 0)
      return group('in-progress', 'begun', 'Some of its tasks are done, and none is in progress.');
    const ids = listed(active.map(({ shortId }) => shortId));
    const reason = `${ids} ${active.length > 1 ? 'are' : 'is'} in progress.`;
    return group('in-progress', 'working', reason);
  }
  if (isGoal(spec)) return group('draft', 'goal', 'It is a goal, and has no children yet.');
  const hasRecords = spec.supports('records');
  const isHeld = hasRecords && awaitsReady(spec);
  if (!tasks.some(({ progress }) => progress.status === 'todo')) {
    const isReleased = hasRecords && (spec.ready || (spec.skipsPlan && !isHeld));
    if (tasks.length > 0) return group('draft', 'no open task', 'None of its tasks can start.');
    if (!isReleased || isBlank(spec)) return group('draft', 'no tasks', 'It has no tasks.');
    return spec.skipsPlan
      ? group('ready', 'to build', 'It is ready, and needs no plan.')
      : group('ready', 'to plan', 'It is marked ready, and has no tasks yet.');
  }
  if (spec.planReview?.status === 'needs_work')
    return group('draft', 'plan needs work', 'Its plan has not passed its review.');
  return isHeld
    ? group('draft', 'not marked ready', 'It is planned, and not marked ready.')
    : group('ready', 'to start', 'Its first task can start.');
}
