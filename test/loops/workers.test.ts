import { expect, test } from 'vitest';
import { TOOLS } from '../../cli/mcp-tools';
import { WORKER_TOOLS } from '../../core/evidence/agents/invocation';
import { CLI } from '../support/repo';
import { Reviewer } from '../support/reviewer';
import { Crew, READY_LAMP } from './crew';

const LIFTS = /danger|allow-all|--force|bypass/;

test("no worker's permission prompts are lifted until that is asked for", async () => {
  const { repo } = await Crew.of(READY_LAMP.replace('"ready"', '"no_plan": true, "ready"'));
  const agent = new Reviewer({ act: 'crash' });
  for (const worker of ['codex', 'claude', 'copilot', 'cursor'])
    for (const flags of [[], ['--skip-permissions']])
      repo.run(['pilot', '--worker', worker, ...flags], { env: agent.env });
  expect(
    agent.calls.map(({ args }) => args.filter((arg) => arg.length < 40 && LIFTS.test(arg))),
  ).toEqual(
    [
      'danger-full-access',
      '--dangerously-skip-permissions',
      '--allow-all-tools',
      '--force',
    ].flatMap((flag) => [[], [flag]]),
  );
  expect([0, 2, 4].map((at) => agent.calls[at]?.args)).toEqual(
    ['workspace-write', 'acceptEdits', '--allow-tool=write'].map(
      (flag) => expect.arrayContaining([flag]) as unknown,
    ),
  );
});

test('the tools that a worker may call unasked exist, and only two change anything', () => {
  expect(WORKER_TOOLS.filter((name) => !TOOLS[name]?.readOnly)).toEqual([
    'ask_question',
    'block_task',
  ]);
  expect(Object.keys(TOOLS)).toEqual(expect.arrayContaining(WORKER_TOOLS));
});

const BODY = ['--description', 'Wire it.', '--acceptance', 'It is on.', '--satisfies', 'R1,R2'];
const SCRIPTS = {
  'changes nothing': { answer: 'I could not.' },
  'says that it is blocked': { answer: '{"blocked": "I may not install it."}' },
  'blocks its task': { shell: `node "${CLI}" block fn-1.1 --reason Denied` },
  'cannot pass the gates': { shell: 'echo x >> src/broken' },
};

test.for([
  ['pilot', 'copilot', 'changes nothing'],
  ['pilot', 'codex', 'says that it is blocked'],
  ['pilot', 'claude', 'cannot pass the gates'],
  ['pilot', 'claude', 'blocks its task'],
  ['ralph', 'claude', 'changes nothing'],
] as const)('%s stops for a person if %s is denied and %s', async ([loop, worker, outcome]) => {
  const crew = await Crew.of(READY_LAMP.replace('"ready"', '"no_plan": true, "ready"'));
  // A gate that says the same three times would meet the brake first.
  crew.repo.edit('.flow/specrill.json', 'test ! -e', '! cat');
  crew.repo.must('task', 'create', '--spec', 'fn-1', '--title', 'Wire it', ...BODY);
  crew.repo.commit('Plan');
  const agent = new Reviewer({ ...SCRIPTS[outcome], denied: 'npm install' });
  const { verdict, output } = await crew.run(
    [loop, '--worker', worker, '--review', 'none'],
    agent.env,
  );
  expect(verdict).toBe('NEEDS_HUMAN');
  expect(output).toMatch(/was denied '(?:bash )?npm install'\. .*--skip-permissions/i);
  expect(Object.keys(crew.repo.files()).filter((file) => file.includes('strikes'))).toEqual([]);
  expect(crew.repo.must('show', 'fn-1.1').status === 'blocked').toBe(outcome === 'blocks its task');
  expect(agent.calls).toHaveLength(outcome === 'cannot pass the gates' ? 3 : 1);
});
