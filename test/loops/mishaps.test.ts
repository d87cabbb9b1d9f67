import fs from 'node:fs';
import { expect, test } from 'vitest';
import { openProject } from '../../core/dialects/open';
import { isAlive } from '../../core/host/alive';
import { inboxView } from '../../core/views/inbox';
import { statusOf } from '../../core/views/status';
import { layoutOf } from '../../core/workspace/layout';
import { loadSnapshot } from '../../core/workspace/scan';
import { answerOf, finding } from '../support/reviewer';
import { Crew, LAMP } from './crew';
import {
  addHook,
  inboxOf,
  ONE,
  PAIR,
  SINGLE,
  SPECRILL,
  TWO,
  unreviewed,
  until,
  WRITE,
} from './planned';

const WORK = ['work', 'fn-1'];
const BLOCKED = { blocked: 'no API key' };
const LOOP = `$(sed 's/.*"pids":.\\([0-9]*\\).*/\\1/' .git/specrill/loop/lease.json)`;

const projectOf = ({ repo }: Crew) => openProject(loadSnapshot(layoutOf(repo.root, {})));

function withGate(crew: Crew, gate: string): Crew {
  crew.repo.edit('.flow/specrill.json', '"test ! -e src/broken"', JSON.stringify(gate)).commit();
  return crew;
}

test.for([
  ['pilot', { answer: BLOCKED }, 'BLOCKED'],
  ['work fn-1', { shell: `${SPECRILL} block ${ONE} --reason 'no API key'; ${WRITE}` }, 'BLOCKED'],
  [
    'ralph',
    { shell: `${WRITE}; echo x > scratch; git rm -q src/app.js`, answer: BLOCKED },
    'NO_WORK',
  ],
] as const)('in %s, a worker that is blocked waits in the inbox', async ([loop, turn, ending]) => {
  const crew = (await unreviewed(PAIR)).will({ work: [turn, { shell: WRITE }] });
  const { repo } = crew;
  const { verdict, output } = await crew.run(loop.split(' '));
  expect(verdict, output).toBe(ending);
  expect(repo.must('show', LAMP)).toMatchObject({
    status: 'open',
    tasks: [{ status: 'blocked' }, { status: 'done' }],
  });
  expect(repo.run(['inbox']).stdout).toContain(`${ONE} blocked  no API key`);
  expect(inboxView(projectOf(crew))).toMatchObject([
    { label: expect.stringContaining('no API key') as string, context: 'task blocked' },
  ]);
  expect([
    repo.git('status', '--short'),
    repo.git('diff', '--name-only', 'main', '--', ':!.flow'),
  ]).toEqual(['', `src/${TWO}.txt`]);
  if ('shell' in turn) repo.git('stash', 'pop');
  expect([repo.has(`src/${ONE}.txt`), repo.has('scratch')]).toEqual([
    'shell' in turn,
    loop === 'ralph',
  ]);
  repo.must('unblock', ONE);
  expect(inboxOf(crew)).toEqual([]);
});

test('git mv, git rm and 1,600 new files are one commit, from a few gits', async () => {
  const crew = await unreviewed(SINGLE);
  const { repo } = crew;
  repo.write(`src/${ONE}/old`, 'old').commit();
  const many = `i=0; while [ $i -lt 1600 ]; do i=$((i+1)); echo > "src/${ONE}/[$i] é"; done`;
  crew.will({
    work: { shell: `${many}; git mv src/app.js src/${ONE}.txt; git rm -q src/${ONE}/old` },
  });
  const trace = repo.path('.git/trace');
  const { verdict, output } = await crew.run(WORK, { GIT_TRACE: trace });
  expect([verdict, repo.git('status', '--short')], output).toEqual(['ADVANCED', '']);
  expect(repo.git('show', '--shortstat', '--no-renames', '--format=%s', 'HEAD~')).toContain(
    '1603 files changed',
  );
  expect(repo.read(trace).match(/built-in: git/g)?.length).toBeLessThan(60);
});

const FORMAT = `grep -q works src/*.txt || exit 0; sed -i s/works/WORKS/ src/*.txt`;

test.for([
  ['stages it', `${FORMAT}; git add src`],
  ['leaves it', FORMAT],
  ['refuses the commit', `${FORMAT}; exit 1`],
])('a hook that reformats and %s: the gates run on the result', async ([, hook = '']) => {
  const crew = withGate(await unreviewed(SINGLE), 'cat src/*.txt >> .git/seen');
  const { repo } = crew;
  addHook(crew, 'pre-commit', hook);
  repo.write('.flow/notes.txt', 'Mine.').git('add', '.flow/notes.txt');
  const { verdict, output } = await crew.run(WORK);
  expect([verdict, crew.calls.length], output).toEqual(['ADVANCED', 1]);
  expect(repo.read('.git/seen')).toMatch(/^works\n(?:WORKS\n)+$/);
  expect([repo.git('show', `HEAD:src/${ONE}.txt`), repo.git('status', '--short')]).toEqual([
    'WORKS',
    'A  .flow/notes.txt',
  ]);
});

test('a hook whose reformat breaks a gate sends the worker back', async () => {
  const crew = withGate(await unreviewed(SINGLE), '! grep WORKS src/*.txt').will({
    work: [{ shell: WRITE }, { shell: `echo fine > src/${ONE}.txt` }],
  });
  addHook(crew, 'pre-commit', `${FORMAT}; git add src`);
  const { verdict, output } = await crew.run(WORK);
  expect(verdict, output).toBe('ADVANCED');
  expect(crew.calls[1]?.prompt).toContain('A commit hook changed the code');
});

test('Ralph finishes a close whose commit was interrupted, and its dry run writes nothing', async () => {
  const crew = await unreviewed(SINGLE);
  const { repo } = crew;
  const before = repo.files();
  expect((await crew.run(['ralph', '--dry-run'])).output).toBe(
    `RALPH_VERDICT=NO_WORK run=- reason="dry run: would work on ${ONE}, on a new branch"\n`,
  );
  expect([repo.files(), repo.git('branch'), repo.has('scripts'), crew.calls]).toEqual([
    before,
    '* main',
    false,
    [],
  ]);

  addHook(crew, 'commit-msg', `grep -q close "$1" || exit 0; kill -INT ${LOOP}; exit 1`);
  const first = await crew.run(['ralph']);
  expect(repo.git('status', '--short'), first.output).toContain(`${LAMP}.json`);
  repo.remove('.git/hooks/commit-msg');
  expect((await crew.run(['ralph', '--dry-run'])).fields?.reason).toContain('commit the close');
  expect((await crew.run(['ralph'])).fields?.reason).toBe(`closed ${LAMP}`);
  expect([repo.git('status', '--short'), repo.git('log', '-1', '--format=%s')]).toEqual([
    '',
    `chore(flow): close ${LAMP}`,
  ]);
});

test.for([
  ['pilot --loop', 'review', 'review'],
  ['work fn-1 --parallel 2', 'review', 'work review'],
  ['ralph', 'work', 'work'],
])('%s starts no agent after a stop during a %s', async ([loop = '', step = '', calls]) => {
  const crew = await Crew.of(SINGLE);
  const { repo } = crew;
  const wait = `touch ${repo.path('.git/here')}; ${until(`[ -e ${repo.path('.git/go')} ]`)}`;
  crew.will(
    step === 'work'
      ? { work: { shell: `${WRITE}; ${wait}` } }
      : { review: { shell: wait, answer: answerOf('NEEDS_WORK', { findings: [finding()] }) } },
  );
  const running = crew.run(loop.split(' '));
  await expect.poll(() => repo.has('.git/here'), { timeout: 60_000 }).toBe(true);
  repo.must('loop', 'stop');
  expect(statusOf([{ project: projectOf(crew), actor: undefined, runs: [] }])?.label).toMatch(
    /: stopping$/,
  );
  repo.write('.git/go', '');
  const { verdict, code, output } = await running;
  expect([verdict, code, crew.calls.map((call) => call.step).join(' ')], output).toEqual([
    'STOPPED',
    0,
    calls,
  ]);
  expect([inboxOf(crew), repo.must('pilot', 'strikes', 'list').count]).toEqual([[], 0]);
});

test.for(['agent', 'gate'])(
  'a killed loop takes its %s along, with its children',
  async (which) => {
    const shell = `(trap '' TERM; exec sleep 100) & echo $$ $! > .git/pids; kill -9 ${LOOP}; sleep 100`;
    const crew = await unreviewed(SINGLE);
    if (which === 'gate') withGate(crew, shell);
    else crew.will({ work: { shell } });
    expect((await crew.run(WORK)).code).toBeNull();
    const pids = crew.repo.read('.git/pids').trim().split(' ').map(Number);
    expect(pids).toHaveLength(2);
    await expect.poll(() => pids.filter(isAlive), { timeout: 30_000 }).toEqual([]);
  },
);

test('a gate that prints 200 MB fills neither the logs nor the memory', async () => {
  const flood = `node -e "const line = 'x'.repeat(999999) + '\\\\n'; (async () => { for (let i = 0; i < 200; i++) await new Promise((done) => process.stdout.write(line, done)); console.log('THE ' + 'END'); })()"`;
  const crew = withGate(await unreviewed(SINGLE), flood);
  const { repo } = crew;
  const { fields, output } = await crew.run(['ralph'], { NODE_OPTIONS: '--max-old-space-size=96' });
  expect(fields?.reason, output).toBe(`closed ${LAMP}`);
  const logs = [
    `scripts/ralph/runs/${fields?.run ?? ''}/iter-001.log`,
    `.git/specrill/logs/${fs.readdirSync(repo.path('.git/specrill/logs')).join()}`,
  ].map((file) => repo.read(file));
  for (const log of logs) {
    expect(log.length).toBeLessThan(1_200_000);
    expect(log.slice(-100_000)).toMatch(/characters are left out[^]*THE END\n[^]*is done/);
  }
});
