import { expect, test } from 'vitest';
import { CLI } from '../support/repo';
import { testedShop } from '../trace/proving';
import { DIM, Guarded } from './guarded';
import { connect } from './mcp-client';

test('the official client completes a task, and cannot approve its own scope request', async () => {
  const repo = Guarded.planned();
  const { client, ask, call } = await connect(repo);
  const { task } = await call('next');
  expect((await ask('anchor', { task })).text).toContain('Lower the level by one.');
  const opened = await call('run_open', { task });
  repo.write(DIM, 'dims').write('extra.js', '');
  const command = ['node', 'check.js'];
  const { blocker, action } = await call('run_check', { task, action: opened.action, command });
  expect(blocker?.kind).toBe('scope');

  const { tools } = await client.listTools();
  expect(
    tools
      .map(({ name }) => name)
      .filter((name) => /resolve|cancel|ready|answer|defer|setup/.test(name)),
  ).toEqual([]);
  expect((await call('run_advance', { task, action })).code).toBe('run-blocked');
  expect((await call('done_task', { task, summary: 'x' })).code).toBe('run-blocked');
  expect((await ask('run_open', { task, paths: ['**'] })).isError).toBe(true);
  expect(
    (
      await call('run_check', {
        task,
        action,
        command: ['node', CLI, 'run', 'resolve', '--decision', 'expand', '--reason', 'x'],
      })
    ).code,
  ).toBe('run-blocked');
  expect(JSON.parse((await ask('inbox')).text)).toMatchObject({
    items: [{ kind: 'scope', id: action }],
  });

  const step = async (name: string, args: object = {}) =>
    call(name, { task, action: (await call('run_status', { task })).action, ...args });
  repo.decide('allow-once');
  await step('run_check', { command });
  await step('run_advance');
  expect((await step('run_advance', { explain: 'It says dims.' })).next?.who).toBe('person');
  repo.decide('confirm');
  expect((await step('run_advance', { summary: 'Dimmed.' })).stage).toBe('DONE');
  expect(JSON.parse((await ask('coverage', { spec: 'fn-1' })).text)).toMatchObject({
    specs: [{ criteria: [{ state: 'done' }, { state: 'done' }] }],
  });
});

test('every other tool reaches its operation', async () => {
  const repo = Guarded.planned().write('.flow/specrill.json', '{"gates": {"unit": "echo noise"}}');
  const { ask } = await connect(repo);
  const task = 'fn-1.2';
  for (const [name, args, reply] of [
    [
      'create_task',
      { spec: 'fn-1', title: 'More', description: 'd', acceptance: 'a', satisfies: ['R1'] },
      'fn-1-lamp.2',
    ],
    ['start_task', { task }, 'in_progress'],
    ['done_task', { task, summary: 'Yes.' }, 'is done'],
    ['block_task', { task: 'fn-1.1', reason: 'No knob.' }, 'is blocked'],
    ['list_tasks', { spec: 'fn-1' }, '"count":2'],
    ['gate_run', { gate: 'unit' }, 'GATE_PASSED'],
    ['ask_question', { spec: 'fn-1', text: 'Which knob?' }, 'parks'],
    ['check', {}, 'question-open'],
  ] as const)
    expect(await ask(name, args), name).toEqual({
      isError: false,
      text: expect.stringContaining(reply) as string,
    });
});

test('prove is a tool, and runs only the configured command', async () => {
  const { ask } = await connect(testedShop());
  expect(await ask('prove', { command: ['node', '-e', '0'] })).toMatchObject({ isError: true });
  expect(await ask('prove', { spec: 'fn-1' })).toEqual({
    isError: false,
    text: expect.stringContaining('"counts":{"passing":2,') as string,
  });
});

test('routing and resuming are tools', async () => {
  const repo = Guarded.opened();
  repo.must('knowledge', 'init');
  repo.must('knowledge', 'add', 'light', '--phrase', 'dimmer', '--summary', 'Never above 60 W');
  const { ask } = await connect(repo);
  expect((await ask('route_knowledge', { request: 'the dimmer hums' })).text).toContain(
    '# Never above 60 W',
  );
  expect((await ask('resume', { message: 'the dimmer hums' })).text).toContain('fn-1-lamp.1 (run)');
});

test('why and impact are tools', async () => {
  const repo = Guarded.opened();
  repo.write('src/wire.js', 'wire();\n').commit('Wire it (fn-1.1)');
  const { ask } = await connect(repo);
  expect(JSON.parse((await ask('why', { file: 'src/wire.js', line: 1 })).text)).toMatchObject({
    links: [{ task: 'fn-1-lamp.1', criterion: 'R1', via: 'message' }, { criterion: 'R2' }],
  });
  expect((await ask('impact', { paths: ['src'] })).text).toContain('"id":"R1"');
});

test('a spec is written, extended and found with tools alone', async () => {
  const repo = Guarded.planned();
  const { ask } = await connect(repo);
  const plan = '# Fan\n\n## Acceptance Criteria\n- **R1:** It spins.\n';
  const [spec, task] = ['fn-2', 'fn-2.1'];
  const paint = { title: 'Paint', description: 'd', acceptance: 'a', satisfies: ['R1'] };
  const delta = JSON.stringify({
    baseRevisions: {},
    changes: [
      {
        type: 'createTopic',
        targetTopic: 'air',
        summary: 'Air',
        content: '# Air',
        matcher: { includeAny: ['air'] },
      },
    ],
  });
  repo.must('knowledge', 'init');
  for (const [name, args, reply] of [
    ['create_spec', { title: 'Fan', plan }, /"spec":"fn-2-fan".*"tool":"create_task"/],
    ['write_spec', { spec, text: plan.replace('spins', 'turns') }, /"step":\{/],
    ['add_criterion', { spec, text: 'It is quiet.' }, /R2/],
    ['read', { id: spec }, /It turns.*R2:\*\* It is quiet/s],
    ['search', { text: 'quiet' }, /"kind":"criterion"/],
    ['create_task', { spec, ...paint }, /No task satisfies R2/],
    ['write_task', { task, section: 'Description', text: 'Use blue.' }, /"step":\{/],
    ['anchor', { task }, /^# Anchor.*Use blue/s],
    ['set_branch', { spec, branch: 'fan' }, /"step":\{/],
    ['render_spec', { spec }, /\.html/],
    ['knowledge_switches', {}, /sub-agents/],
    ['knowledge_remind', {}, /^\{/],
    ['add_topic', { id: 'wind', phrases: ['wind'], summary: 'Wind' }, /wind/],
    ['list_topics', {}, /"wind"/],
    ['plan_topics', { delta }, /"token"/],
    [
      'add_memory',
      { track: 'knowledge', category: 'conventions', title: 'Blue', body: 'b' },
      /blue/,
    ],
  ] as const)
    expect(await ask(name, args), name).toEqual({
      isError: false,
      text: expect.stringMatching(reply) as string,
    });
  const { token } = JSON.parse((await ask('plan_topics', { delta })).text) as { token: string };
  expect((await ask('apply_topics', { delta, confirm: token })).text).toContain('Applied 1 change');
});

test('a refusal names the tool that gets past it, and git_step takes no other step', async () => {
  const { call } = await connect(Guarded.opened());
  expect(await call('run_finish', { task: 'fn-1.1', summary: 'No.' })).toMatchObject({
    code: 'tests-not-current',
    tools: ['run_check'],
  });
  expect((await call('git_step', { name: 'merge' })).code).toBe('step-not-due');
});
