import { expect, test } from 'vitest';
import { describeConflict } from '../../core/loop-state/task-work-trees';
import { recordTick } from '../../core/loop-state/ticks';
import { saveUndone } from '../../core/loop-state/undone';
import type { Row, Summary } from '../../core/views/row';
import { layoutOf } from '../../core/workspace/layout';
import { Crew, READY_LAMP } from '../loops/crew';
import { SINGLE, unreviewed } from '../loops/planned';
import { DIM, Guarded } from '../runs/guarded';
import { EditorClient } from '../support/editor-client';
import { LAMP, SPEC } from '../support/lamp';
import { Repo } from '../support/repo';

async function watch(repo: Repo) {
  const client = await EditorClient.start(repo, {
    initialize: { initializationOptions: { ownClient: true } },
  });
  const rows = () => client.request<Row[]>('specrill/rows', { view: 'inbox', path: [] });
  const summary = () => client.request<Summary>('specrill/summary', {});
  /** The view, its badge and the command line agree, and each row acts on a click. */
  async function expectInbox(...descriptions: string[]): Promise<Row[]> {
    await expect
      .poll(async () => (await rows()).map((row) => row.description))
      .toEqual(descriptions);
    expect([(await summary()).waiting, repo.must('inbox').count]).toEqual([
      descriptions.length,
      descriptions.length,
    ]);
    const shown = await rows();
    expect(shown.filter((row) => !row.command && !row.destination)).toEqual([]);
    return shown;
  }
  return { client, expectInbox, status: async () => (await summary()).status };
}

const stall = (repo: Repo, loop: string, fields: Record<string, string>, verdict = 'NEEDS_HUMAN') =>
  recordTick(layoutOf(repo.root, {}), { loop, verdict, fields }, new Date());

test('a run is there after a branch switch and out of budget, until each is decided', async () => {
  const repo = Guarded.opened('--max-commands', '1');
  const { expectInbox, status } = await watch(repo);
  repo.git('switch', '-qc', 'other');
  const [moved] = await expectInbox('fn-1.1 · git has moved');
  expect(moved).toMatchObject({ command: 'specrill.decide', context: 'request history' });
  expect(await status()).toMatchObject({ label: 'fn-1.1: implement · waits for you' });
  repo.decide('accept-history');
  await expectInbox();

  repo.write(DIM, 'broken').test();
  const [spent] = await expectInbox('fn-1.1 · out of budget');
  repo.step(
    'resolve',
    '--max-commands',
    '6',
    '--reason',
    'More.',
    '--action',
    spent?.subject?.action ?? '',
  );
  await expectInbox();
});

test('a run whose task is not on this branch says where it is, and can be cancelled', async () => {
  const repo = Guarded.planned();
  repo.git('switch', '-qc', 'knob');
  repo.must('task', 'create', '--spec', 'fn-1', '--title', 'Add a knob');
  repo.commit();
  repo.must('run', 'open', 'fn-1.2', '--path', 'src/**');
  repo.git('switch', '-q', 'main');
  const { expectInbox } = await watch(repo);
  const [row] = await expectInbox('fn-1-lamp.2 · git has moved');
  expect(row?.label).toContain('Switch back to knob');
  repo.must('run', 'cancel', row?.subject?.task ?? '', '--reason', 'Dropped.');
  await expectInbox();
});

test("a pilot's scope request is one row, and its verdict does not outlast it", async () => {
  const crew = await unreviewed(SINGLE);
  crew.will({ work: { shell: 'echo x > src/app.js; echo > other' } });
  expect((await crew.run(['pilot', '--loop'])).verdict).toBe('NEEDS_HUMAN');
  const { expectInbox, status } = await watch(crew.repo);
  await expectInbox('fn-1.1 · scope');
  crew.repo.must('run', 'resolve', 'fn-1.1', '--decision', 'expand', '--reason', 'Fine.');
  await expectInbox();
  crew.repo.must('run', 'cancel', 'fn-1.1', '--reason', 'Mine now.');
  await expect.poll(status).toMatchObject({ attention: false });
});

test('a loop that needs a person opens its spec, and goes when that is closed', async () => {
  const repo = Repo.of(`${LAMP}\n    === specs/fn-2-fan.md\n    # Fan`);
  const { client, expectInbox, status } = await watch(repo);
  repo.run(['verdict', 'record'], { input: 'PILOT_VERDICT=NEEDS_HUMAN spec=fn-2 reason="Odd."' });
  const [row] = await expectInbox('pilot · fn-2');
  expect(row?.destination?.uri).toBe(client.uri('.flow/specs/fn-2-fan.md'));
  expect(await status()).toMatchObject({ attention: true });
  stall(repo, 'work', { spec: 'fn-2-fan', reason: 'Odd.' });
  await expectInbox('work · fn-2');
  repo.must('spec', 'close', 'fn-2');
  await expectInbox();
  expect(await status()).toMatchObject({ attention: false });

  stall(repo, 'land', { reason: 'gh is not signed in' });
  expect(await expectInbox('land')).toMatchObject([{ command: 'specrill.showVerdicts' }]);
  stall(repo, 'land', {}, 'NO_WORK');
  await expectInbox();
});

test('a question that stops loops is one row, and none once it is answered', async () => {
  const crew = await Crew.of(SINGLE);
  const { repo } = crew;
  const { id } = repo.must('question', 'ask', 'fn-1', 'Which bulb; "LED"?');
  repo.commit();
  for (const loop of [['work', 'fn-1'], ['ralph']]) {
    expect((await crew.run(loop)).verdict).toBe('NEEDS_HUMAN');
    expect(repo.must('inbox').items).toMatchObject([{ kind: 'question' }]);
  }
  const { expectInbox } = await watch(repo);
  await expectInbox('fn-1');
  repo.must('question', 'answer', 'fn-1', String(id), 'LED.');
  await expectInbox();
});

test('a conflict that has been merged leaves no verdict behind, but another reason does', () => {
  const repo = Repo.of(READY_LAMP);
  const conflict = describeConflict({
    ...{ version: 1, task: 'fn-1-lamp.2', into: 'lamp', branch: 'b', folder: '' },
    ...{ state: 'conflict', files: ['a.ts'] },
  });
  stall(repo, 'work', { spec: 'fn-1', reason: conflict });
  expect(repo.must('inbox').count).toBe(0);
  stall(repo, 'work', { spec: 'fn-1', reason: `The gate is missing. ${conflict}` });
  expect(repo.must('inbox').items).toMatchObject([{ kind: 'loop', spec: 'fn-1-lamp' }]);
});

test('a changed criterion, a block and undone changes each open, and go when settled', async () => {
  const repo = Repo.of(LAMP);
  repo.commit();
  repo.must('start', 'fn-1.1');
  repo.must('done', 'fn-1.1', '--summary', 'Wired.');
  repo.commit();
  repo.edit(SPEC, '**R1:** ', '**R1:** Slowly, ');
  repo.must('block', 'fn-1.2', '--reason', 'No knob.');
  const copies = new Map([['a.json', Buffer.from('{}')]]);
  const { folder } = saveUndone(layoutOf(repo.root, {}), 'turn', { spec: 'fn-1-lamp' }, copies);
  const { client, expectInbox } = await watch(repo);
  const rows = await expectInbox('fn-1 · criterion changed', 'fn-1.2 · blocked', 'fn-1 · undone');
  expect(rows.map(({ destination }) => client.fileOf(destination?.uri ?? ''))).toEqual([
    SPEC,
    '.flow/tasks/fn-1-lamp.2.md',
    `${folder}/a.json`,
  ]);
  repo.must('criterion', 'accept', 'fn-1', 'R1');
  repo.must('unblock', 'fn-1.2');
  repo.remove(folder);
  await expectInbox();
});
