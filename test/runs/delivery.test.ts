import { expect, test } from 'vitest';
import { TASK_1 } from '../support/lamp';
import { expectRefusal } from '../support/refusals';
import { DIM, Guarded } from './guarded';

const GATE = 'printf x >> .git/gates-run; echo Lint says no; test ! -e src/dim/bad.js';
const STATE = '.git/flow-state/tasks/fn-1-lamp.1.state.json';

function gated(gate: string, ...flags: string[]): Guarded {
  const repo = Guarded.planned();
  repo.write('.flow/specrill.json', JSON.stringify({ gates: { lint: gate } })).commit();
  repo.must('run', 'open', 'fn-1.1', '--profile', 'light', ...flags);
  return repo;
}

test.for([
  ['run', 'advance'],
  ['done', 'fn-1.1'],
])('%s %s runs the gates, outside the budget, and names uncommitted work', (command) => {
  const repo = gated(GATE, '--max-commands', '2').write('src/dim/bad.js', '').tested();
  expect(repo.json(...command)).toMatchObject({
    code: 'gate-failed',
    error: expect.stringContaining('Lint says no') as string,
  });
  expect(repo.must('show', 'fn-1.1').status).toBe('in_progress');
  expect(repo.status().next?.why).toContain('failed on this code');
  repo.remove('src/dim/bad.js').commit();
  repo.write('src/dim/new.js', '').tested();
  expect(repo.must(...command).message).toContain('Not committed: src/dim/new.js.');
  expect(repo.read('.git/gates-run')).toBe('xx');
  expect(repo.read(TASK_1)).toContain('test ! -e');
});

test('a gate that passed on this code is not run again, and a dry run starts none', () => {
  const repo = gated('node check.js', '--allow-full-suite').tested();
  repo.commit();
  expect(repo.step('advance').message).not.toContain('Not committed');
  expect([repo.status('fn-1.1').stage, repo.checksRun]).toEqual(['DONE', 1]);
  const dry = gated(GATE).tested();
  dry.must('done', 'fn-1.1', '--dry-run');
  expect(dry.has('.git/gates-run')).toBe(false);
});

test('a gate that failed may be tried again, under the same rules for actions', () => {
  const repo = gated('test -e .git/up').tested();
  expect(repo.step('advance').code).toBe('gate-failed');
  const { action } = repo.write('.git/up', '').status();
  expect(repo.step('advance', '--action', action).stage).toBe('DONE');
  expect(repo.step('advance', 'fn-1.1', '--action', action).replayed).toBe(true);
});

test('a gate that changes the code delivers nothing', () => {
  const repo = gated(`echo more >> ${DIM}`).tested();
  expect(repo.step('advance').code).toBe('gate-failed');
  expect(repo.status().criteria[0]?.proof).toBe('stale');
});

test.for<[string, (repo: Guarded) => unknown]>([
  ['a write', (repo) => expect(repo.attempt('anything.js')).toBeUndefined()],
  ['a write elsewhere', (repo) => expect(repo.attempt('../anything.js')).toBeUndefined()],
  ['the next run', (repo) => repo.must('run', 'open', 'fn-1.2')],
  ['a reset', (repo) => repo.must('task', 'reset', 'fn-1.1')],
  ['the inbox', (repo) => expect(repo.must('inbox').count).toBe(0)],
])('after "flowctl done" the run is no obstacle to %s, and ends as not verified', ([, next]) => {
  const repo = Guarded.opened();
  repo.must('task', 'create', '--spec', 'fn-1', '--title', 'Other');
  repo.attempt('a.js');
  next(repo.edit(STATE, 'in_progress', 'done'));
  expect(repo.status('fn-1.1')).toMatchObject({
    stage: 'CANCELLED',
    unverified: true,
    text: expect.stringContaining('not verified') as string,
  });
  expectRefusal(repo, ['run', 'advance', 'fn-1.1'], 'run-ended');
});
