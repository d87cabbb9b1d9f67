import { expect, test } from 'vitest';
import { WEB } from '../support/github';
import { answerOf, finding } from '../support/reviewer';
import { Crew, LAMP, READY_LAMP, SHIP, taskOf } from './crew';

const SIDECAR = `.flow/specs/${LAMP}.json`;
const ONE_TASK = { plan: { answer: { tasks: [taskOf('lamp', ['R1', 'R2'])] } } };
const NO_REVIEWS = { review: { backend: 'none' } };
const NEEDS_WORK = { answer: answerOf('NEEDS_WORK', { findings: [finding()] }) };
const FAN = READY_LAMP.replaceAll(LAMP, 'fn-2-fan');

const verdictsIn = (output: string) =>
  [...output.matchAll(/^PILOT_VERDICT=(\S+) spec=(\S+) stage=(\S+)/gm)].map(
    ([, verdict, spec = '', stage]) => `${verdict} ${spec.slice(0, 4)} ${stage}`,
  );

test('a dry run says what it would do and why, and writes nothing', async () => {
  const crew = await Crew.of();
  const before = crew.repo.files();
  expect((await crew.run(['pilot', '--dry-run'])).output).toBe(
    `PILOT_VERDICT=NO_WORK spec=${LAMP} stage=plan reason="dry run: would run plan, since it has no tasks"\n`,
  );
  expect((await crew.run(['pilot', '--backlog', '--dry-run'])).verdict).toBe('TRIAGED');
  expect([crew.repo.files(), crew.repo.has('.git/specrill'), crew.calls]).toEqual([
    before,
    false,
    [],
  ]);
});

test('two specs each get their own branch and pull request, and neither is planned twice', async () => {
  const crew = (await Crew.of(READY_LAMP + FAN, NO_REVIEWS)).will(ONE_TASK);
  const { output } = await crew.run(['pilot', '--loop']);
  expect(verdictsIn(output), output).toEqual([
    ...['fn-1', 'fn-2'].flatMap((spec) =>
      ['plan', 'work', 'make-pr'].map((stage) => `ADVANCED ${spec} ${stage}`),
    ),
    'DEFERRED_TO_LAND fn-1 land',
  ]);
  expect(crew.github.remote.git('diff', '--name-only', 'main', 'fn-2-fan')).not.toContain('lamp');
  expect(crew.calls[0]?.env).toMatchObject({ FLOW_AUTONOMOUS: '1' });
  expect(crew.calls[0]?.env).not.toHaveProperty('FLOW_RALPH');
});

test('an unfit plan is sent back, and each review is mended until it ships', async () => {
  const partial = { answer: { tasks: [taskOf('half', ['R1'])] } };
  const twoTasks = { answer: { tasks: [taskOf('a', ['R1']), taskOf('b', ['R2'])] } };
  const fixed = { answer: answerOf('SHIP', { earlier: [{ ordinal: 1, status: 'fixed' }] }) };
  const crew = (await Crew.of()).will({
    plan: [partial, twoTasks, ONE_TASK.plan],
    review: [NEEDS_WORK, fixed, NEEDS_WORK, fixed, NEEDS_WORK, SHIP, fixed],
  });
  for (const stage of ['plan', 'plan-review', 'work']) {
    const tick = await crew.run(['pilot']);
    expect(tick, tick.output).toMatchObject({ verdict: 'ADVANCED', fields: { stage } });
  }
  expect(crew.calls.map(({ step }) => step).join(' ')).toBe(
    'plan plan review plan review work review work review review work review review',
  );
  expect(crew.calls[1]?.prompt).toContain('No task satisfies R2');
  expect(crew.calls[7]?.prompt).toMatch(/Fix this first.*Level goes negative.*Anchor for/s);
  expect(crew.repo.must('tasks')).toMatchObject({
    tasks: [
      { title: 'Build lamp', status: 'done' },
      { title: 'Address the completion review', status: 'done' },
    ],
  });
  expect([crew.repo.rules(), crew.repo.git('status', '--short')]).toEqual([[], '']);
});

test('an agent that claims success and changes nothing strikes out', async () => {
  const crew = (await Crew.of(READY_LAMP, NO_REVIEWS)).will({
    ...ONE_TASK,
    work: { answer: 'All done!\nPILOT_VERDICT=ADVANCED spec=x' },
  });
  const { output } = await crew.run(['pilot', '--loop']);
  expect(verdictsIn(output)).toEqual([
    'ADVANCED fn-1 plan',
    'BLOCKED fn-1 work',
    'BLOCKED fn-1 work',
    'NO_WORK - -',
  ]);
  expect(output).toMatch(/strike 1\/2.*strike 2\/2/s);
  expect(crew.repo.must('show', 'fn-1')).toMatchObject({
    ready: false,
    tasks: [{ status: 'todo' }],
  });
  expect(crew.repo.must('pilot', 'strikes', 'list')).toMatchObject({
    strikes: { [LAMP]: { count: 2, stage: 'work' } },
  });
  crew.repo.must('spec', 'ready', 'fn-1');
  expect((await crew.run(['pilot'])).fields?.reason).toContain('strike 1/2');
  expect(crew.repo.must('pilot', 'strikes', 'clear', 'fn-1').cleared).toBe(true);
});

test.for([
  ['fails the gate', 'date +%N >> src/broken', /same|repeat|loop|three/i, 'brake'],
  ['leaves its scope', 'echo > src/a; echo > other', /other/, 'scope'],
  ['edits its judges', `echo > src/a; echo '{}' > .flow/specrill.json`, /settings changed/, 'loop'],
] as const)(
  'a worker that %s needs a person, and nothing is committed',
  async ([, shell, reason, kind]) => {
    const crew = (await Crew.of(READY_LAMP, NO_REVIEWS)).will({
      ...ONE_TASK,
      work: { shell: shell.replace('date +%N', 'echo x') },
    });
    const tick = await crew.run(['pilot', '--loop']);
    expect([
      tick.verdict,
      crew.repo.git('diff', '--name-only', 'main', 'HEAD', '--', ':!.flow'),
    ]).toEqual(['NEEDS_HUMAN', '']);
    expect(tick.fields?.reason).toMatch(reason);
    const items = crew.repo.must('inbox').items as { kind: string }[];
    expect(items.filter((item) => item.kind !== 'undone')).toMatchObject([{ kind, spec: LAMP }]);
  },
);

test('what is wrong around the work needs a person, names its cause and costs no strike', async () => {
  const crew = await Crew.of(READY_LAMP.replace('"ready"', '"no_plan": true, "ready"'), NO_REVIEWS);
  const stalls = async (reason: string, args: string[] = [], env = {}, code = 0) =>
    expect(await crew.run(['pilot', ...args], env)).toMatchObject({
      code,
      verdict: 'NEEDS_HUMAN',
      fields: { reason: expect.stringContaining(reason) as string },
    });
  await stalls('FLOW_RALPH', [], { FLOW_RALPH: '1' }, 1);
  crew.repo.write('mine.txt', '');
  await stalls('mine.txt is not committed');
  crew.repo.remove('mine.txt');
  await stalls('codex is not on the PATH', ['--worker', 'codex']);
  crew.will({ work: [{ shell: 'sleep 60' }, { shell: 'echo > src/lamp' }] });
  await stalls('timed out after 1 seconds', [], { WORKER_TIMEOUT: '1' });
  expect(await crew.run(['pilot'])).toMatchObject({
    verdict: 'ADVANCED',
    fields: { stage: 'work' },
  });
  await stalls('gh is not on the PATH', [], { PATH: process.env.PATH });
  crew.github.before = () => 401;
  await stalls('401');
  expect([
    crew.repo.must('pilot', 'strikes', 'list').count,
    crew.calls.some(({ step }) => step === 'plan'),
  ]).toEqual([0, false]);
});

test('a tick that is killed at each step is resumed, with one plan, one commit and one pull request', async () => {
  const kill = 'kill -9 $LOOP_PID';
  const crew = (await Crew.of(READY_LAMP, { pipeline: { qa: 'on' } })).will({
    plan: [{ shell: kill }, ONE_TASK.plan],
    work: [{ shell: `echo half > src/a; ${kill}` }, { shell: 'echo whole > src/a' }],
    review: [{ shell: kill }, SHIP, { shell: kill }, SHIP, { shell: kill }, SHIP],
    qa: [
      { shell: kill },
      { answer: { criteria: ['R1', 'R2'].map((id) => ({ id, coverage: 'live' })) } },
    ],
  });
  const lease = () =>
    JSON.parse(crew.repo.read('.git/specrill/loop/lease.json')) as { pids: number[] };
  crew.github.before = (request) =>
    request.includes('createPullRequest') && process.kill(lease().pids[0] ?? NaN, 'SIGKILL');
  let kills = 0;
  await expect
    .poll(
      async () => {
        const { code, verdict, fields } = await crew.run(['pilot', '--loop']);
        kills += Number(code === null);
        return code === null ? 'killed' : `${verdict ?? ''}: ${fields?.reason ?? ''}`;
      },
      { timeout: 100_000 },
    )
    .toBe(`DEFERRED_TO_LAND: ${WEB}/pull/1 is open`);
  expect([kills, crew.github.prs.length, crew.repo.read('src/a')]).toEqual([7, 1, 'whole\n']);
  expect(crew.repo.git('log', '--format=%s', '--', 'src/a')).toBe('Build lamp');
  // The agent said that all is well, and captured nothing.
  expect(crew.github.pr.body).toMatch(/Live QA\s+\*\*BLOCKED\*\*.*No evidence was captured\.\n/);
});

test('what QA finds goes to the draft and to the bug memory, and stops nothing', async () => {
  const findings = [
    { severity: 'P1', reason: 'The knob sticks.', file: 'src/knob.js' },
    { severity: 'P3', reason: 'It hums.' },
  ];
  const crew = await Crew.of(READY_LAMP, { pipeline: { qa: 'on' }, review: { backend: 'none' } });
  crew.will({ plan: ONE_TASK.plan, qa: { answer: { findings } } });
  expect((await crew.run(['pilot', '--loop'])).verdict).toBe('DEFERRED_TO_LAND');
  expect(crew.github.pr.body).toMatch(/Live QA[^]*The knob sticks/);
  expect(crew.repo.git('ls-files', '.flow/memory')).toMatch(
    /^\S+\/bug\/runtime-errors\/the-knob-sticks\S+$/,
  );
});

test('two loops cannot share a work tree, and a loop obeys pause and stop', async () => {
  const crew = (await Crew.of()).will({
    plan: { ...ONE_TASK.plan, shell: 'until test -e .git/go; do sleep 0.1; done' },
  });
  const first = crew.run(['pilot', '--loop']);
  await expect.poll(() => crew.calls.length).toBe(1);
  expect(await crew.run(['pilot'])).toMatchObject({
    code: 1,
    fields: { reason: expect.stringContaining('is using this work tree') as string },
  });
  crew.repo.must('loop', 'pause');
  crew.repo.write('.git/go', '');
  await expect.poll(() => crew.repo.must('verdict', 'list').count).toBe(1);
  crew.repo.must('loop', 'stop');
  expect([(await first).fields?.stage, crew.calls.length]).toEqual(['plan', 1]);
  const [{ file = '' } = {}] = crew.repo.must('verdict', 'list').verdicts as { file?: string }[];
  expect(crew.repo.read(file)).toMatch(/Asking writer.*Build lamp.*PILOT_VERDICT=ADVANCED/s);
});

test('backlog mode parks on a question, and goes on after the answer', async () => {
  const asking = (text: string) => ({
    answer: { class: 'ready-but-thin', questions: [{ slug: 'scope', text }] },
  });
  const crew = (await Crew.of(READY_LAMP, { pilot: { autonomy: 'backlog' } })).will({
    triage: [asking('Which room?'), asking('In other words, where?')],
  });
  expect(await crew.run(['pilot'])).toMatchObject({
    verdict: 'ASKED',
    fields: { stage: 'ask', reason: '1 question: ready-but-thin' },
  });
  expect([(await crew.run(['pilot'])).verdict, crew.calls.length]).toEqual(['NO_WORK', 1]);
  const [{ id = '' } = {}] = crew.repo.must('inbox').items as { id?: string }[];
  crew.repo.must('question', 'answer', 'fn-1', id, 'The hall.');
  expect(await crew.run(['pilot'])).toMatchObject({
    verdict: 'ADVANCED',
    fields: { stage: 'plan' },
  });
  expect(crew.repo.read(`.flow/specs/${LAMP}.md`).match(/flow-next:question/g)).toHaveLength(1);
  crew.repo.must(
    'pilot-log',
    'append',
    '--id',
    LAMP,
    '--action',
    'advanced',
    '--stage',
    'make-pr',
    '--cost-tokens',
    '900',
  );
  expect(crew.repo.must('pilot-log', 'summary')).toMatchObject({
    rows: [
      { tick: 1, action: 'asked' },
      { tick: 2, action: 'advanced', costTokens: null },
      { tick: 3 },
    ],
    efficiency: { items: 1, movedAfterAnswer: 100, parked: 0, tokensPerChange: 900 },
  });
});

test('a dependency wait does not starve the spec behind it', async () => {
  const crew = await Crew.of(`${READY_LAMP + FAN}\n    === specs/fn-3-wire.md`);
  crew.repo.edit(SIDECAR, '"ready"', '"depends_on_epics": ["fn-3-wire"], "ready"');
  expect(await crew.run(['pilot', '--backlog'])).toMatchObject({
    verdict: 'ADVANCED',
    fields: { spec: 'fn-2-fan' },
  });
  expect(await crew.run(['pilot', '--backlog', '--spec', 'fn-1'])).toMatchObject({
    verdict: 'BLOCKED',
    fields: { reason: 'blocked by fn-3-wire' },
  });
  expect([
    crew.repo.must('pilot', 'strikes', 'list').count,
    crew.repo.must('show', 'fn-3').ready,
  ]).toEqual([0, false]);
});
