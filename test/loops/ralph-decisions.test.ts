import { expect, test } from 'vitest';
import {
  exitCodeOf,
  findCapEnding,
  findInterruption,
  judgeTask,
  passes,
  pickStep,
  type ReviewRecord,
  type PickFacts,
  type TaskFacts,
} from '../../core/loops/ralph/decisions';
import { requireRalphSettings } from '../../core/loops/ralph/settings';
import { openFixture } from '../support/findings';

const spec = (id: string, fields: object, ...tasks: object[]) =>
  [
    `=== specs/${id}.json\n${JSON.stringify({ id, title: id, status: 'open', ...fields })}`,
    ...tasks.map((task, at) => {
      const record = { id: `${id}.${at + 1}`, spec: id, title: 'Task', status: 'todo', ...task };
      return `=== tasks/${record.id}.json\n${JSON.stringify(record)}`;
    }),
    '',
  ].join('\n');
const one = (fields: object, ...tasks: object[]) => spec('fn-1', fields, ...tasks);

const DONE = { status: 'done' };
const SHIPPED = { completion_review_status: 'ship' };
const SECOND = spec('fn-2', {}, {});
const RECEIPT: ReviewRecord = { type: 'completion_review', id: 'fn-1', verdict: 'SHIP' };
const held = (assignee: string) => ({ status: 'in_progress', assignee });
const reviewed = (receipt?: Partial<ReviewRecord>): Partial<PickFacts> => ({
  reviewsCompletion: () => true,
  completionReceipt: () => receipt && { ...RECEIPT, ...receipt },
});
const PLAN = { requirePlanReview: true };

test.for<[string, string, string | undefined, Partial<PickFacts>?]>([
  ['no tasks', one({ ready: true }), undefined, PLAN],
  ['not ready', one({ ready: false }, {}), 'impl fn-1.1'],
  ['closed', one(DONE, {}) + SECOND, 'impl fn-2.1'],
  ['waits for a spec', one({ depends_on_epics: ['fn-2'] }, {}) + SECOND, 'impl fn-2.1'],
  ['plan review first', one({}, held('me')), 'plan fn-1', PLAN],
  ['plan shipped', one({ plan_review_status: 'ship' }, {}), 'impl fn-1.1', PLAN],
  ['own claim', one({}, {}, held('me')), 'impl fn-1.2'],
  ["another's claim", one({}, held('you'), {}), 'impl fn-1.2'],
  ['priority', one({}, {}, { priority: 2 }, { priority: 1 }), 'impl fn-1.3'],
  ['number', one({}, {}, {}), 'impl fn-1.1'],
  ['waits for a task', one({}, { depends_on: ['fn-1.2'] }, {}), 'impl fn-1.2'],
  ['only blocked tasks', one({}, { status: 'blocked' }) + SECOND, 'impl fn-2.1'],
  ['closing comes first', one({}, {}) + spec('fn-2', {}, DONE), 'close fn-2'],
  ['completion review', one({}, DONE) + SECOND, 'completion fn-1', reviewed()],
  [
    'completion waits for a spec',
    one({ depends_on_epics: ['fn-2'] }, DONE) + SECOND,
    'impl fn-2.1',
    reviewed(),
  ],
  ['status and receipt', one(SHIPPED, DONE), 'close fn-1', reviewed({})],
  ['status alone', one(SHIPPED, DONE), 'completion fn-1', reviewed()],
  ['receipt alone', one({}, DONE), 'completion fn-1', reviewed({})],
  ['rethink', one(SHIPPED, DONE), 'completion fn-1', reviewed({ verdict: 'MAJOR_RETHINK' })],
  ['an older plan', one(SHIPPED, DONE), 'completion fn-1', reviewed({ plan_sha256: 'old' })],
])('pick: %s', ([, source, expected, facts]) => {
  const step = pickStep(openFixture(source).project.specs, {
    actor: 'me',
    requirePlanReview: false,
    reviewsCompletion: () => false,
    completionReceipt: () => undefined,
    ...facts,
  });
  expect(step && `${step.kind} ${(step.task ?? step.spec).id}`).toBe(expected);
});

test.for<[Partial<ReviewRecord>, boolean]>([
  [{}, true],
  [{ id: 'fn-2' }, false],
  [{ type: 'plan_review' }, false],
  [{ verdict: 'NEEDS_WORK' }, false],
  [{ verdict: 'MAJOR_RETHINK' }, false],
  [{ verdict: 'NEEDS_HUMAN' }, false],
])('a receipt with %j passes: %s', ([change, expected]) => {
  expect(passes({ ...RECEIPT, ...change }, 'completion', 'fn-1')).toBe(expected);
});

test.for<[Partial<TaskFacts>, number, 'reset' | 'block' | undefined]>([
  [{ status: 'done', shipped: true }, 0, undefined],
  [{ status: 'done' }, 1, 'reset'],
  [{ status: 'done', interruption: 'NEEDS_HUMAN' }, 0, 'reset'],
  [{ status: 'blocked' }, 0, undefined],
  [{}, 1, undefined],
  [{ status: 'in_progress', interruption: 'RETRY' }, 1, undefined],
  [{ attempts: 1 }, 2, 'block'],
  [{ attempts: 1, interruption: 'TIMEOUT' }, 1, undefined],
  [{ attempts: 1, interruption: 'NEEDS_HUMAN' }, 1, undefined],
  [{ attempts: 1, interruption: 'STOPPED' }, 1, undefined],
])('%j leaves %i attempts used of 2', ([facts, attempts, move]) => {
  expect(
    judgeTask({
      status: 'todo',
      shipped: false,
      interruption: undefined,
      attempts: 0,
      maxAttempts: 2,
      ...facts,
    }),
  ).toEqual({ attempts, reset: move === 'reset', block: move === 'block' });
});

test.for([
  ['<promise>COMPLETE</promise>', undefined],
  ['<promise>RETRY</promise>', 'RETRY'],
  ['<promise>FAIL</promise> <promise>COMPLETE</promise>', 'FAILED'],
  ['NOT_RETRYABLE: artifact unchanged since last verdict', 'NEEDS_HUMAN'],
  ['<promise>RETRY</promise> ESCALATE: reviewer requested human review', 'NEEDS_HUMAN'],
])('the answer %s means %s', ([answer = '', verdict]) => {
  expect(findInterruption(answer)?.verdict).toBe(verdict);
});

test('the last iteration under the cap runs, and only two endings exit 0', () => {
  expect([findCapEnding(3, 3), findCapEnding(4, 3)?.verdict]).toEqual([
    undefined,
    'MAX_ITERATIONS',
  ]);
  const verdicts = ['NO_WORK', 'STOPPED', 'FAILED', 'MAX_ITERATIONS', 'NEEDS_HUMAN'] as const;
  expect(verdicts.map((verdict) => exitCodeOf({ verdict }))).toEqual([0, 0, 1, 1, 1]);
});

test('config.env is data, whatever its line endings', () => {
  const text = `MAX_ITERATIONS=3 # few\nPLAN_REVIEW=\nset -a\nexport WORK_REVIEW="$(which x)"\n#BRANCH_MODE=current\nSPECS='fn-2, fn-1'\nREQUIRE_PLAN_REVIEW=1\n`;
  for (const each of [text, `\uFEFF${text.replaceAll('\n', '\r\n')}`])
    expect(requireRalphSettings(each)).toEqual({
      maxIterations: 3,
      maxAttempts: 5,
      branchMode: 'new',
      requirePlanReview: true,
      reviewers: { impl: '$(which x)' },
      specs: ['fn-2', 'fn-1'],
    });
  expect(requireRalphSettings('')).toMatchObject({ maxIterations: 25, requirePlanReview: false });
});

test.for([
  'MAX_ITERATIONS=0',
  'MAX_ATTEMPTS_PER_TASK=many',
  'WORKER_TIMEOUT=1.5',
  'BRANCH_MODE=worktree',
  'REQUIRE_PLAN_REVIEW=2',
  'WORK_REVIEW=host',
])('%s is refused', (line) => {
  expect(() => requireRalphSettings(line)).toThrow(`${line.replace(/=.*/, '')} must be`);
});
