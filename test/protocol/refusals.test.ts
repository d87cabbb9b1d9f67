import { expect, test } from 'vitest';
import type { Retry } from '../../core/base/ways';
import type { Input, OperationName } from '../../core/operations/contracts';
import type { Outputs, RefusalData } from '../../core/protocol';
import { EditorClient } from '../support/editor-client';
import { anchor, LAMP, LAMP_SPEC, TASK_1 } from '../support/lamp';
import { expectRefusal } from '../support/refusals';
import { Repo } from '../support/repo';
import { answerOf, finding, Reviewer, workedLamp } from '../support/reviewer';

const task = 'fn-1-lamp.1';
const ANN = { env: { FLOW_ACTOR: 'ann' } };

async function connect(repo: Repo, env: NodeJS.ProcessEnv = {}) {
  const client = await EditorClient.start(repo, { env });
  const run = <Name extends OperationName>(name: Name, input: Input<Name>) =>
    client.request<Outputs[Name]>('specrill/operate', { cwd: repo.root, name, input });
  async function refused<Name extends OperationName>(name: Name, input: Input<Name>) {
    const { message, data } = await run(name, input).then(
      () => expect.unreachable(`${name} was not refused`),
      (error: unknown) => error as { message: string; data: RefusalData },
    );
    expect(message).not.toMatch(/--\w|specrill [a-z]/);
    const { ways = [] } = data;
    /** As the editor does on a press of the button. */
    async function take(label: string, given: object = {}) {
      const { first, input: more } = ways.find((way) => way.label === label) as Retry;
      if (first) await run(first.operation, first.input);
      return run(name, { ...input, ...more, ...given });
    }
    return { message, ways, labels: ways.map(({ label }) => label), take };
  }
  return { run, refused };
}

test('a task that is blocked, started, held or waiting has a button that gets past that', async () => {
  const repo = Repo.of(LAMP);
  const { run, refused } = await connect(repo, { FLOW_ACTOR: 'me' });
  repo.must('block', task, '--reason', 'No wire.');
  expect(repo.run(['start', task]).stderr).toContain('Unblock it first, or pass --force.');
  // A run takes none of that input.
  expect((await refused('run.open', { task })).labels).toEqual([]);
  await (await refused('task.start', { task })).take('Unblock and Start');
  expect(repo.must('show', task)).toMatchObject({ status: 'in_progress', assignee: 'me' });
  expect(repo.read(TASK_1)).not.toContain('No wire.');
  await (await refused('task.start', { task })).take('Resume');

  for (const name of ['task.start', 'task.release', 'task.done'] as const) {
    repo.run(['start', task, '--reclaim'], ANN);
    const { message, labels, take } = await refused(name, { task });
    expect(message).toBe(`${task} is held by ann. Ask them first.`);
    await take(labels[0] ?? '');
  }
  expect(repo.must('show', task)).toMatchObject({ status: 'done', assignee: 'me' });
  expect((await refused('task.start', { task })).ways).toMatchObject([
    { command: 'resetTask', spec: 'fn-1-lamp', task },
  ]);

  await run('task.reset', { task });
  await run('task.add-dep', { task: 'fn-1.2', on: task });
  await (await refused('task.start', { task: 'fn-1.2' })).take('Start Anyway');
  expect(await (await refused('task.done', { task })).take('Start It Now')).toMatchObject({
    status: 'done',
  });
});

test('a review offers the agents of the project, can be repeated, and keeps its warning', async () => {
  const reviewer = new Reviewer({ answer: answerOf('NEEDS_WORK', { findings: [finding()] }) });
  const repo = workedLamp().write('.flow/specrill.json', '{"agents": {"mine": ["mine"]}}');
  repo.commit('Tune\n\nCo-authored-by: Claude Opus 4.5 <noreply@example.com>');
  const { run, refused } = await connect(repo, reviewer.env);
  const review = { kind: 'impl', id: 'fn-1.2' } as const;
  const unset = await refused('review', review);
  expect((unset.ways[0] as Retry).picks?.choices.map(({ value }) => value).join()).toBe(
    'mine,codex,claude,copilot,cursor,rp',
  );
  await unset.take('Choose a Reviewer', { backend: 'claude' });
  const unchanged = await refused('review', { ...review, backend: 'claude' });
  expect(unchanged.message).toMatch(/^Nothing in fn-1-lamp.2 has changed/);
  await unchanged.take('Review Again');
  expect(reviewer.calls).toHaveLength(2);
  expect(repo.run(['receipts']).stdout).toContain('claude is reviewing work by "Claude Opus 4.5"');

  await run('task.start', { task: 'fn-1.2' });
  const open = await refused('task.done', { task: 'fn-1.2' });
  expect(open.message).toContain('"Specrill: Review Task"');
  expect(open.ways).toMatchObject([
    { command: 'reviewTask', spec: 'fn-1-lamp', task: 'fn-1-lamp.2' },
    { label: 'Finish Anyway', asks: { key: 'reason' } },
  ]);
  await open.take('Finish Anyway', { reason: 'Dead code.' });
  expect(repo.read('.flow/tasks/fn-1-lamp.2.md')).toContain('Dead code.');
});

test('a bad topic id is told before there is knowledge, and the fallback can be replaced', async () => {
  const repo = Repo.of(LAMP);
  const { run, refused } = await connect(repo);
  expect((await refused('knowledge.add', { id: 'a b' })).message).toContain('not a valid id');
  await run('knowledge.init', {});
  const id = (await run('knowledge.list', {})).topics[0]?.id ?? '';
  expect((await refused('knowledge.rm', { id })).labels).toEqual(['Add Topic']);
  await run('knowledge.add', { id: 'lamps' });
  await (
    await refused('knowledge.rm', { id })
  ).take('Choose a New Fallback', { fallback: 'lamps' });
  expect((await run('knowledge.list', {})).topics).toMatchObject([{ id: 'lamps' }]);
  expect((await refused('tracker.sync', {})).labels).toEqual(['Set Up Tracker']);
});

test('closing says what an unplanned or parked spec loses', async () => {
  const parked = `${LAMP_SPEC}\n    ## Open Questions\n    ${anchor('q1', 'open')}\n    - Which bulb?`;
  const { run } = await connect(Repo.of(parked));
  expect((await run('spec.losses', { spec: 'fn-1' })).losses).toEqual([
    'It has no tasks, so it will count as finished with no work done.',
    '1 open question will leave the Inbox unanswered.',
  ]);
});

test("a task's commits are offered, and a reset says that they will go", async () => {
  const repo = Repo.of(LAMP);
  repo.commit('Plan');
  const own = repo.write('src/switch.ts', '1').commit('Wire it\n\nTask: fn-1-lamp.1');
  repo.write('README', '').commit('Tidy');
  const { run } = await connect(repo, ANN.env);
  expect((await run('task.commits', { task })).commits).toMatchObject([
    { id: own, subject: 'Wire it', isOwn: true },
    { subject: 'Tidy', isOwn: false },
    { subject: 'Plan', isOwn: false },
  ]);
  await run('task.start', { task });
  await run('task.done', { task, evidence: { commits: [own], tests: ['npm test'] } });
  expect((await run('task.losses', { task })).losses).toEqual([
    'It will no longer count as done.',
    `Its evidence will be erased: commit ${own.slice(0, 7)} and the test "npm test".`,
    'The claim of ann will be released.',
  ]);
});

test('a reset clears each "Blocked:" note and keeps the rest of the summary', () => {
  const repo = Repo.of(LAMP);
  const blockAndReset = () => {
    for (const reason of ['No wire.', 'No switch.']) repo.must('block', task, '--reason', reason);
    repo.must('task', 'reset', task);
    expect(repo.read(TASK_1)).not.toMatch(/Blocked:|No wire|No switch/);
    expect(repo.must('show', task)).toMatchObject({ status: 'todo' });
  };
  blockAndReset();
  repo.must('done', task, '--force', '--summary', 'Half wired.');
  repo.must('task', 'reset', task);
  blockAndReset();
  expect(repo.read(TASK_1)).toContain('Half wired.');
});

test('a release frees a claim and changes no file of the project', () => {
  const repo = Repo.of(LAMP);
  repo.commit('Plan');
  expectRefusal(repo, ['task', 'release', task], 'task-not-started');
  repo.run(['start', task], ANN);
  expectRefusal(repo, ['task', 'release', task], 'task-claimed');
  expect(repo.run(['task', 'release', task], ANN).code).toBe(0);
  expect(repo.must('show', task)).toMatchObject({ status: 'todo', assignee: null });
  expect(repo.git('status', '--porcelain')).toBe('');
  repo.must('run', 'open', task);
  expectRefusal(repo, ['task', 'release', task], 'run-live');
});
