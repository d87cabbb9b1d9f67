import { expect, test } from 'vitest';
import { dispatch } from '../../core/dispatch';
import type { Input, OperationName } from '../../core/operations/contracts';
import { TASK_1 } from '../support/lamp';
import { DIM, Guarded } from './guarded';

const task = 'fn-1.1';
const command = ['node', 'check.js'];
const summary = 'The level falls by one.';

function planned(settings: object) {
  const repo = Guarded.planned().write('.flow/specrill.json', JSON.stringify(settings));
  repo.commit('Configure');
  const as =
    (env: NodeJS.ProcessEnv) =>
    <Name extends OperationName>(name: Name, input: Input<Name>) =>
      dispatch(name, input, { cwd: repo.root, env: { ...process.env, ...env }, trusted: true });
  const person = as({});
  const decide = (decision: 'confirm' | 'reject') =>
    person('run.resolve', { decision, reason: 'Seen.' });
  return { repo, agent: as({ SPECRILL_AGENT: '1' }), decide };
}

test('on the command line a task is open, check and finish, and its gate runs once', () => {
  const { repo } = planned({ gates: { test: 'node check.js' }, runs: { profile: 'light' } });
  expect(repo.run(['run', 'open', task]).stdout).toMatch(
    /# Anchor for fn-1-lamp.1.*Lamp dims.*Lower the level.*No colours.*specrill run check/s,
  );
  repo.write(DIM, 'dims');
  expect(repo.run(['run', 'check', '--', ...command]).stdout).toContain('specrill run finish');
  expect(repo.run(['run', 'finish', '--summary', summary])).toMatchObject({ code: 0 });
  expect(repo.read(TASK_1)).toContain(`## Done summary\n${summary}\n`);
  expect(repo.checksRun).toBe(1);
});

test("where a person confirms the change, their answer finishes it, and the agent's calls are still three", async () => {
  const { repo, agent, decide } = planned({});
  await agent('run.open', { task });
  repo.write(DIM, 'dims');
  const { action } = await agent('run.check', { command });
  expect(await agent('run.finish', { action, summary })).toMatchObject({
    blocker: { kind: 'comprehension', explanation: summary },
    next: { who: 'person' },
  });
  expect((await agent('run.finish', { action, summary })).replayed).toBe(true);
  expect(repo.read(TASK_1)).not.toContain(summary);
  expect((await decide('confirm')).stage).toBe('DONE');
  expect(repo.read(TASK_1)).toContain(`## Done summary\n${summary}\n`);
});

test('finishing needs a current check and passing gates, before any person is asked', async () => {
  const { repo, agent, decide } = planned({ gates: { lint: 'grep -q tidy src/dim/level.js' } });
  await agent('run.open', { task });
  const finish = () => agent('run.finish', { summary });
  const checked = (code: string) => (repo.write(DIM, code), agent('run.check', { command }));
  await checked('dims');
  repo.write(DIM, 'dims more');
  await expect(finish()).rejects.toMatchObject({ code: 'tests-not-current' });
  expect((await agent('run.status', {})).next?.command).toContain('run check');
  await checked('dims more');
  await expect(finish()).rejects.toMatchObject({ code: 'gate-failed' });
  await checked('dims tidy');
  await finish();
  expect(await decide('reject')).toMatchObject({
    stage: 'IMPLEMENT',
    next: { why: 'make the change, then check it' },
  });
});

test('a check that is refused runs, or asks a person, once it has a reason', async () => {
  const { repo, agent, decide } = planned({ runs: { maxCommands: 1 } });
  await agent('run.open', { task });
  repo.write(DIM, 'dims');
  const reason = 'Everything imports it.';
  const insist = async (input: Input<'run.check'>, code: string) => {
    await expect(agent('run.check', input)).rejects.toMatchObject({
      code,
      next: expect.stringContaining('--reason <why>') as string,
    });
    return agent('run.check', { ...input, reason });
  };
  expect((await insist({ command, full: true }, 'full-suite-denied')).message).toContain(reason);
  expect((await insist({ command }, 'budget-spent')).blocker?.message).toContain(reason);
  expect((await agent('inbox', {})).items).toMatchObject([{ kind: 'budget' }]);
  expect((await decide('reject')).budget.remaining).toBe(0);
  await agent('run.check', { command, reason });
  expect([(await decide('confirm')).budget.remaining, repo.checksRun]).toEqual([5, 1]);
  expect((await insist({ manual: 'Look.' }, 'manual-denied')).blocker?.kind).toBe('manual');
});

test('a project that forbids the full suite leaves it to a person', async () => {
  const { repo, agent, decide } = planned({ runs: { allowFullSuite: false } });
  await agent('run.open', { task });
  await agent('run.check', { command, full: true, reason: 'Everything imports it.' });
  expect(repo.checksRun).toBe(0);
  await decide('confirm');
  await agent('run.check', { command, full: true });
  expect(repo.checksRun).toBe(1);
});
