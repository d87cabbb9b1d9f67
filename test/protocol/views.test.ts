import { expect, test } from 'vitest';
import { openProject } from '../../core/dialects/open';
import type { Output } from '../../core/dispatch';
import { recordTick } from '../../core/loop-state/ticks';
import type { Filter, Row, Summary, ViewName } from '../../core/views/row';
import { statusOf } from '../../core/views/status';
import { layoutOf } from '../../core/workspace/layout';
import { loadSnapshot } from '../../core/workspace/scan';
import { EditorClient } from '../support/editor-client';
import { parseFixture } from '../support/fixture';
import { anchor, LAMP, LAMP_SPEC, SPEC, stateFile } from '../support/lamp';
import { Repo } from '../support/repo';
import { openWorkshop } from './workshop';

/** The view as it first appears, one line per row. */
async function drawn(
  client: EditorClient,
  view: ViewName,
  filter?: Filter,
  path: readonly string[] = [],
): Promise<string[]> {
  const lines: string[] = [];
  for (const row of await client.request<Row[]>('specrill/rows', { view, path, filter })) {
    lines.push(row.label + (row.description ? ` (${row.description})` : ''));
    if (row.children === 'expanded')
      lines.push(...(await drawn(client, view, filter, row.path)).map((line) => `  ${line}`));
  }
  return lines;
}

const summary = (client: EditorClient) => client.request<Summary>('specrill/summary', {});

test('Specs shows handover, coverage, status and the next task, and filters', async () => {
  const client = await openWorkshop((repo) =>
    repo.writeAll(parseFixture('=== specs/fn-0-old.md (done)\n# Old').files),
  );
  expect(await drawn(client, 'specs')).toEqual([
    'In progress (1 spec)',
    '  fn-1 Lamp (1/2)',
    '    Plan (handover 3 of 6 · next: implementation)',
    '    Criteria (1 of 3 done)',
    '      R1 Lamp turns on. (done · claimed · .1)',
    '      R2 Lamp dims. (planned · .2)',
    '      R3 Lamp <b>blinks</b> [twice](command:x). (unplanned)',
    '    Tasks (1 of 2 done)',
    '      fn-1.1 Wire the switch (done)',
    '      fn-1.2 Fit the dimmer (next)',
    'Waiting (1 spec)',
    '  fn-2 Fan (waits for fn-1)',
    'Closed (1 spec)',
  ]);
  expect(await drawn(client, 'specs', { search: 'OLD' }).then((lines) => lines[0])).toBe(
    'fn-0 Old',
  );
  expect((await drawn(client, 'specs', { show: 'blocked' }))[1]).toBe(
    '  fn-2 Fan (waits for fn-1)',
  );

  client.repo.write(
    stateFile(2),
    '{"status": "blocked", "assignee": "ada", "blocked_reason": "No knob."}',
  );
  client.repo.must('spec', 'ready', 'fn-2');
  await expect
    .poll(() => drawn(client, 'specs', { show: 'ready' }))
    .toContain('  fn-2 Fan (ready · waits for fn-1)');
  expect(await drawn(client, 'specs', {}, [client.repo.root, 'fn-1-lamp', 'Tasks'])).toContain(
    'fn-1.2 Fit the dimmer (blocked · No knob. · ada)',
  );
});

test('a close that has not landed holds its dependents, until the default branch has it', async () => {
  const repo = Repo.of(`
    === specs/fn-1-lamp.md
    # Lamp
    === specs/fn-2-fan.json
    {"id": "fn-2-fan", "title": "Fan", "status": "open", "depends_on_epics": ["fn-1-lamp"]}
    === specs/fn-2-fan.md
    # Fan`);
  repo.commit();
  repo.git('switch', '-qc', 'fn-1-lamp');
  repo.must('spec', 'close', 'fn-1');
  repo.commit();
  const client = await EditorClient.start(repo);
  const fan = async () => (await drawn(client, 'specs'))[1];
  expect(await fan()).toContain('waits for fn-1');
  await client.open('.flow/specs/fn-2-fan.md');
  await client.type('.flow/specs/fn-2-fan.md', '# Fan', '# A fan');
  expect(await fan()).toContain('waits for fn-1');
  repo.git('fetch', '-q', '.', 'fn-1-lamp:main');
  await expect.poll(fan).not.toContain('waits for');
});

test('the Inbox lists a question, even one with a broken anchor, until it is answered', async () => {
  const client = await openWorkshop((repo) =>
    repo.edit(SPEC, 'Open Questions\n', `Open Questions\n- Which bulb? ${anchor('', 'open')}\n`),
  );
  const [row] = await client.request<Row[]>('specrill/rows', { view: 'inbox', path: [] });
  expect([row?.label, (await summary(client)).waiting]).toEqual(['Which bulb?', 1]);
  await client.request('specrill/operate', {
    cwd: client.repo.root,
    name: 'question.answer',
    input: { spec: 'fn-1', id: row?.subject?.question, answer: 'LED.' },
  });
  expect(await drawn(client, 'inbox')).toEqual([]);
  expect(client.repo.rules()).toEqual(['rid-uncovered']);
});

test('Receipts shows verdicts, counts and findings that open at their line', async () => {
  const qa = {
    type: 'qa_verdict',
    id: 'fn-1',
    verdict: 'NEEDS_WORK',
    qa_outcome: 'BLOCKED',
    rid_coverage: { covered: 1, total: 3 },
    open_p0p1: [
      { severity: 'P0', reason: 'Sparks', file: 'src/a.ts:7' },
      { reason: 'Elsewhere', file: '../x.ts' },
    ],
  };
  const impl = {
    type: 'impl_review',
    id: 'fn-1-lamp.2',
    verdict: 'SHIP',
    introduced_count: 0,
    suppressed_count: { 50: 2 },
  };
  const client = await openWorkshop((repo) =>
    repo
      .write(
        '.flow/review-receipts/qa-fn-1.json',
        JSON.stringify({ ...qa, head_sha: repo.git('rev-parse', 'HEAD') }),
      )
      .write('scripts/ralph/runs/1/receipts/a.json', JSON.stringify(impl))
      .write('.flow/reviews/other.json', '[]'),
  );
  expect(await drawn(client, 'receipts')).toEqual([
    'fn-1 Lamp (1 of 2 current)',
    '  QA (BLOCKED · current · 2 open · 1/3 R-IDs)',
    '    P0 Sparks (a.ts:7)',
    '    P1 Elsewhere',
    '  Review of fn-1.2 (SHIP · stale · 0 introduced · 2 suppressed · it does not name a commit)',
  ]);
  const [finding] = await client.request<Row[]>('specrill/rows', {
    view: 'receipts',
    path: [client.repo.root, 'fn-1-lamp', '.flow/review-receipts/qa-fn-1.json'],
  });
  expect(finding?.destination).toEqual({ uri: client.uri('src/a.ts'), line: 6, character: 0 });
});

test('Receipts puts current ones first, then open specs, however new the others are', async () => {
  const client = await openWorkshop((repo) => {
    repo.writeAll(parseFixture('=== specs/fn-3-old.md (done)\n# Old').files);
    const receipt = (type: string, id: string, year: number, more = {}) =>
      repo.write(
        `.flow/review-receipts/${year}.json`,
        JSON.stringify({
          type,
          id,
          verdict: 'SHIP',
          timestamp: `${year}-01-01T00:00:00Z`,
          ...more,
        }),
      );
    receipt('qa_verdict', 'fn-2-fan', 2021, { head_sha: repo.commit() });
    receipt('plan_review', 'fn-2-fan', 2022);
    receipt('plan_review', 'fn-1-lamp', 2023);
    receipt('plan_review', 'fn-3-old', 2024);
  });
  expect((await drawn(client, 'receipts')).map((line) => line.replace(/ · it .*/, ')'))).toEqual([
    'fn-2 Fan (1 of 2 current)',
    '  QA (SHIP · current)',
    '  Plan review (SHIP · stale)',
    'fn-1 Lamp (0 of 1 current)',
    'fn-3 Old (0 of 1 current · closed)',
  ]);
});

test('the step is the one that next gives, and follows the saved files', async () => {
  const repo = Repo.of(LAMP_SPEC);
  repo.commit();
  const options = { initializationOptions: { ownClient: true } };
  const client = await EditorClient.start(repo, { initialize: options });
  const steps = async () => (await summary(client)).steps;
  const { step } = repo.must('next') as Output<'next'>;
  await expect.poll(steps).toMatchObject([
    {
      label: 'Next: plan fn-1',
      tooltip: expect.stringContaining(step.reason) as string,
      attention: false,
    },
  ]);
  repo.must('question', 'ask', 'fn-1', 'How bright?');
  await expect.poll(steps).toMatchObject([{ label: 'Next: answer in fn-1', attention: true }]);
});

test('the status is the current task, then the latest verdict', async () => {
  const client = await EditorClient.start(Repo.of(LAMP), {
    initialize: { initializationOptions: { ownClient: true } },
  });
  expect((await summary(client)).status).toBeUndefined();
  client.repo.must('start', 'fn-1.2');
  await expect
    .poll(async () => (await summary(client)).status?.label)
    .toBe('fn-1.2 Fit the dimmer');

  const changes = () =>
    client.notifications.filter(({ method }) => method === 'specrill/changed').length;
  await expect.poll(changes).toBeGreaterThan(0);
  const before = changes();
  client.repo.run(['verdict', 'record'], { input: 'PILOT_VERDICT=ASKED fn-1-lamp (1)' });
  await expect.poll(changes).toBeGreaterThan(before);
  expect((await summary(client)).status).toMatchObject({
    label: 'pilot: ASKED · fn-1',
    attention: true,
  });
});

test('with two projects, each is a top row', async () => {
  const repo = new Repo()
    .writeAll(parseFixture(LAMP).files, 'api')
    .writeAll(parseFixture('=== specs/fn-1-fan.md\n# Fan').files, 'app');
  expect(
    (await drawn(await EditorClient.start(repo), 'specs')).filter(
      (line) => !line.startsWith('     '),
    ),
  ).toEqual([
    'api',
    '  Ready (1 spec)',
    '    fn-1 fn-1-lamp (0/2)',
    'app',
    '  Draft (1 spec)',
    '    fn-1 Fan (next: plan its tasks)',
  ]);
});

test('with two projects, each choice names its own, and verdicts are in one order', async () => {
  const { files } = parseFixture(LAMP);
  const repo = new Repo().writeAll(files, 'api').writeAll(files, 'app');
  ['api', 'app', 'api'].forEach((name, day) =>
    recordTick(
      layoutOf(repo.path(name), {}),
      { loop: 'pilot', verdict: 'ADVANCED', fields: { spec: `fn-${day}` } },
      new Date(2026, 0, day + 1),
    ),
  );
  const client = await EditorClient.start(repo);
  const choices = async (method: string, params: object) =>
    (await client.request<Row[]>(method, params)).map(
      ({ label, description }) => `${description?.split(' · ')[0] ?? ''} ${label}`,
    );
  expect(await choices('specrill/list', { list: 'specs' })).toEqual([
    'api fn-1 fn-1-lamp',
    'app fn-1 fn-1-lamp',
  ]);
  expect(await choices('specrill/find', { text: 'fn-1.2' })).toEqual([
    'api fn-1.2 Fit the dimmer',
    'app fn-1.2 Fit the dimmer',
    'api fn-1 fn-1-lamp',
    'app fn-1 fn-1-lamp',
  ]);
  expect(await choices('specrill/list', { list: 'verdicts' })).toEqual([
    'api pilot: ADVANCED · fn-2',
    'app pilot: ADVANCED · fn-1',
    'api pilot: ADVANCED · fn-0',
  ]);
});

test('a verdict gives way to newer work, and with age unless it needs a person', () => {
  const repo = Repo.of(LAMP);
  const layout = layoutOf(repo.root, {});
  const say = (verdict: string) =>
    recordTick(layout, { loop: 'pilot', verdict, fields: { reason: 'Odd.' } }, new Date());
  const after = (hours: number) =>
    statusOf(
      [{ project: openProject(loadSnapshot(layout)), actor: 'ada', runs: [] }],
      Date.now() + hours * 3_600_000,
    )?.label;
  say('NO_WORK');
  expect([after(2), after(25)]).toEqual(['pilot: NO_WORK', undefined]);
  say('NEEDS_HUMAN');
  expect(after(25)).toBe('pilot: NEEDS_HUMAN');
  repo.run(['start', 'fn-1.2'], { env: { FLOW_ACTOR: 'ada' } });
  expect(after(0)).toBe('fn-1.2 Fit the dimmer');
  say('NO_WORK');
  expect([after(0), after(2)]).toEqual(['pilot: NO_WORK', 'fn-1.2 Fit the dimmer']);
});

test('an untrusted workspace is shown, and refuses changes', async () => {
  const client = await EditorClient.start(Repo.of(LAMP), {
    initialize: { initializationOptions: { trusted: false } },
  });
  expect(await drawn(client, 'specs')).toContain('      fn-1.1 Wire the switch (next)');
  await expect(
    client.request('specrill/operate', {
      cwd: client.repo.root,
      name: 'task.start',
      input: { task: 'fn-1.1' },
    }),
  ).rejects.toMatchObject({ data: { code: 'workspace-untrusted' } });
  expect(client.repo.has(stateFile(1))).toBe(false);
});
