import { expect, test } from 'vitest';
import { openFixture } from '../../test/support/findings';
import { LAMP, LAMP_SPEC } from '../../test/support/lamp';
import { describeTask } from '../dialects/flow/summaries';
import { loadReceipts, receiptResultOf } from '../evidence/receipts';
import { passes, pickStep } from '../loops/ralph/decisions';
import { checkProject } from '../rules/engine/check';
import { findNextStep } from '../steps/next';
import { nodeIn } from '../views/node';
import { specsView } from '../views/specs';
import { coverageOf } from './coverage';
import { requireSpec } from './lookup';
import { holdsIn } from './readiness';

const record = (id: string, fields: object) => `
    === ${id.includes('.') ? 'tasks' : 'specs'}/${id}.json
    ${JSON.stringify({ id, ...fields })}`;

function lamp(spec: object, first: string, second: string) {
  const { project, history } = openFixture(
    LAMP +
      record('fn-1-lamp', spec) +
      record('fn-1-lamp.1', { status: first }) +
      record('fn-1-lamp.2', { status: second, depends_on: ['fn-1-lamp.1'] }),
  );
  return {
    spec: requireSpec(project, 'fn-1'),
    rules: checkProject(project, history).map(({ rule }) => rule),
    next: findNextStep(project.specs, { actor: 'me', requireCompletionReview: true })?.reason,
    row: nodeIn(specsView(project, 'me', []), 'fn-1-lamp'),
    ralph: pickStep(project.specs, {
      actor: 'me',
      requirePlanReview: false,
      reviewsCompletion: () => true,
      completionReceipt: () => undefined,
    })?.kind,
  };
}

test('a task with an unknown status is shown as written, and is neither work nor done', () => {
  const { spec, rules, next, row, ralph } = lamp({}, 'cancelled', 'todo');
  expect([rules, next, ralph]).toEqual([[], undefined, undefined]);
  expect(spec.tasks.map(describeTask)[0]).toMatchObject({
    status: 'cancelled',
    effective_status: 'cancelled',
  });
  expect(holdsIn([spec])).toMatchObject([{ kind: 'status', task: 'fn-1-lamp.1' }]);
  expect(
    row
      ?.children?.()
      .at(-1)
      ?.children?.()
      .map(({ description }) => description),
  ).toEqual(['cancelled', 'todo · waits for .1']);
});

test('a spec with an unknown status is shown as written, and is neither work nor closed', () => {
  const { spec, rules, next, row, ralph } = lamp(
    { status: 'on_hold', ready: true },
    'todo',
    'todo',
  );
  expect([rules, next, ralph, spec.done]).toEqual([[], undefined, undefined, false]);
  expect(row?.description).toBe('on_hold · 0/2');
});

test('a retired task is no work, meets no dependency and covers nothing', () => {
  const { spec, rules, next } = lamp({}, 'retired', 'todo');
  expect([rules, next]).toEqual([['rid-uncovered'], undefined]);
  expect(coverageOf(spec).map(({ state }) => state)).toEqual(['unplanned', 'planned']);
});

test('a task that a retired spec never finished is not taken for done', () => {
  const { spec } = lamp({ status: 'done', retired: { reason: 'moot', by: [] } }, 'done', 'todo');
  expect(spec.tasks.map(({ progress }) => progress.status)).toEqual(['done', 'retired']);
});

test.for([
  ['not_required', undefined, 'close'],
  ['waived', 'needs_completion_review', 'completion'],
  ['stale', 'needs_completion_review', 'completion'],
])('a completion review that is %s', ([status, reason, step]) => {
  const { next, ralph } = lamp({ completion_review_status: status }, 'done', 'retired');
  expect([next, ralph]).toEqual([reason, step]);
});

test('a receipt with an unknown verdict is shown, and passes nothing', () => {
  const { project, history } = openFixture(`${LAMP}
    === .flow/review-receipts/a.json
    { "type": "plan_review", "id": "fn-1-lamp", "verdict": "SHIP_LATER" }`);
  const receipts = loadReceipts(project);
  expect([checkProject(project, history), receipts.map(receiptResultOf)]).toEqual([
    [],
    ['SHIP_LATER'],
  ]);
  expect(passes(receipts[0]?.record, 'plan', 'fn-1-lamp')).toBe(false);
});

test.for([
  [{}, true, 'plan needs_tasks', 'next: plan its tasks'],
  [{ no_plan: true }, true, 'plan needs_plan_review', 'next: start it without a plan'],
  [{ no_plan: true }, false, 'work needs_implicit_task', 'next: start it without a plan'],
  [
    { no_plan: true, plan_review_status: 'ship' },
    true,
    'work needs_implicit_task',
    'next: start it without a plan',
  ],
] as const)(
  'a spec without tasks that has %j is next',
  ([fields, requirePlanReview, said, shown]) => {
    const { project } = openFixture(LAMP_SPEC + record('fn-1-lamp', fields));
    const step = findNextStep(project.specs, { actor: 'me', requirePlanReview });
    expect(`${step?.status} ${step?.reason}`).toBe(said);
    expect(nodeIn(specsView(project, 'me', []), 'fn-1-lamp')?.description).toBe(shown);
  },
);
