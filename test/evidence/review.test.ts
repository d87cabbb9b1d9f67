import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { CancellationTokenSource } from 'vscode-languageserver';
import type { Receipt } from '../../core/evidence/receipts';
import type { Row } from '../../core/views/row';
import { cloneBundle, describeCorpus, FLOW_BUNDLES } from '../support/corpus';
import { EditorClient } from '../support/editor-client';
import { INSERTION, LAMP, SPEC } from '../support/lamp';
import type { Repo } from '../support/repo';
import { answerOf, finding, RECEIPT, Reviewer, workedLamp } from '../support/reviewer';

const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');
const saying = (verdict: string, report: object = {}) =>
  new Reviewer({ answer: answerOf(verdict, report) });
const amend = (repo: Repo) => repo.edit('src/dim.ts', '}\n', '}\n// Again.\n').commit();
const freshness = (repo: Repo) =>
  (repo.must('receipts').receipts as { current: boolean; reason: string }[])
    .map(({ current, reason }) => (current ? 'current' : reason))
    .join();

test.for([
  ['SHIP', { findings: [finding({ confidence: 75 })] }, { verdict: 'NEEDS_WORK' }],
  [
    'SHIP',
    { findings: [finding({ confidence: 50 }), finding({ severity: 'P0', confidence: 25 })] },
    { verdict: 'SHIP', suppressed_count: { 25: 1, 50: 1 } },
  ],
  ['SHIP', { findings: [finding({ severity: 'P0', confidence: 50 })] }, { verdict: 'NEEDS_WORK' }],
  [
    'NEEDS_WORK',
    { findings: [finding({ classification: 'pre_existing' })] },
    { verdict: 'SHIP', pre_existing_count: 1, introduced_count: 0 },
  ],
  ['SHIP', { unaddressed: ['R2', 'R1', 'R9'] }, { verdict: 'NEEDS_WORK', unaddressed: ['R2'] }],
  ['NEEDS_WORK', {}, { verdict: 'NEEDS_WORK' }],
  [
    'MAJOR_RETHINK',
    { findings: [finding({ confidence: 0 })] },
    { verdict: 'MAJOR_RETHINK', exit: 1 },
  ],
] as const)('%s with %j', ([verdict, report, expected]) => {
  expect(saying(verdict, report).review(workedLamp())).toMatchObject(expected);
});

test('findings are carried from round to round, in a chain that flowctl can follow', () => {
  const repo = workedLamp();
  const read = () => (JSON.parse(repo.read(RECEIPT)) as Receipt['record']).findings;
  const reviewer = saying('NEEDS_WORK', {
    findings: [
      finding({ rIds: ['R2a'] }),
      finding({ severity: 'P0', title: 'Other', path: '../outside.ts' }),
    ],
  });
  reviewer.review(repo);
  const [first, firstText, head] = [read(), repo.read(RECEIPT), repo.git('rev-parse', 'HEAD')];
  const source = first?.sourceReceiptId ?? '';
  expect(source).toBe(
    `review-${sha256(JSON.stringify([1, 'implementation', 'fn-1-lamp.2', 'codex', 1, head, (JSON.parse(firstText) as Receipt['record']).review]))}`,
  );
  expect(first?.items.map(({ ordinal, anchor }) => [ordinal, anchor?.path])).toEqual([
    [2, undefined],
    [1, 'src/dim.ts'],
  ]);
  expect(first?.items[1]).toMatchObject({
    id: `finding-${sha256(`flow-next-finding-v1\0${source}\x001`).slice(0, 32)}`,
    rIds: ['R2'],
    anchor: { side: 'head', startLine: 2, headSha: head },
  });

  amend(repo);
  expect(
    reviewer
      .will({ answer: answerOf('SHIP', { earlier: [{ ordinal: 2, status: 'fixed' }] }) })
      .review(repo).verdict,
  ).toBe('NEEDS_WORK');
  expect(reviewer.calls.at(-1)?.input).toContain('#1 P1 Level goes negative');
  expect(read()).toMatchObject({
    round: 2,
    supersedesReceiptId: source,
    items: [{ status: 'fixed' }, { status: 'open', firstSeenReceiptId: source }],
  });
  const kept = `${RECEIPT}.history/${sha256(source)}.json`;
  expect([repo.read(kept), freshness(repo)]).toEqual([firstText, 'current']);
  expect(repo.must('show', 'fn-1')).toMatchObject({
    impl_review_rounds: { 'fn-1-lamp.2': 2 },
    review_attempts: [{ scope: 'impl:fn-1-lamp.2', head_sha: head }, { verdict: 'NEEDS_WORK' }],
  });

  expect(freshness(repo.edit(RECEIPT, '"id": "finding-', '"id": "other-'))).toBe(
    'an earlier finding is missing from round 2',
  );
  expect(freshness(repo.remove(kept))).toBe('round 1 is missing from its history');
});

test('unchanged content is not reviewed twice; rounds are capped; a stuck finding goes to a person', () => {
  const repo = workedLamp();
  const reviewer = saying('NEEDS_WORK', { findings: [finding()] });
  reviewer.review(repo);
  repo.commit('Only the receipt');
  expect(reviewer.review(repo)).toMatchObject({
    exit: 1,
    code: 'review-unchanged',
    reason: expect.stringMatching(
      /^NOT_RETRYABLE: artifact unchanged since last verdict/,
    ) as string,
  });
  reviewer.will({
    answer: answerOf('NEEDS_WORK', { earlier: [{ ordinal: 1, status: 'not_fixed' }] }),
  });
  expect([1, 2].map(() => amend(repo) && reviewer.review(repo).verdict)).toEqual([
    'NEEDS_WORK',
    'NEEDS_HUMAN',
  ]);
  amend(repo);
  expect(reviewer.review(repo, undefined, { MAX_REVIEW_ITERATIONS: '3' })).toMatchObject({
    exit: 4,
    code: 'review-cap',
  });
  expect(reviewer.calls).toHaveLength(3);
});

test('what a person defers no longer blocks', () => {
  const repo = workedLamp();
  const reviewer = saying('NEEDS_WORK', { findings: [finding()], unaddressed: ['R2'] });
  reviewer.review(repo);
  for (const what of ['1', 'R2', '1']) repo.must('review', 'defer', 'impl', 'fn-1.2', what);
  expect(repo.read('.flow/review-deferred/lamp-dimmer.md')).toMatch(
    /\n- \[P1, confidence 100, introduced\] src\/dim.ts:2 — Level goes negative\n- \[unaddressed\] — fn-1-lamp R2\n$/,
  );
  expect(
    reviewer.will({ answer: answerOf('NEEDS_WORK', { unaddressed: ['R2'] }) }).review(repo),
  ).toMatchObject({ verdict: 'SHIP', walkthrough: { deferred: 1 } });
});

test('a plan review freezes the spec, and is current until the plan changes', () => {
  const repo = workedLamp(LAMP);
  saying('MAJOR_RETHINK').review(repo, ['plan', 'fn-1']);
  expect(repo.must('show', 'fn-1')).toMatchObject({
    plan_review_status: 'needs_work',
    plan_review_rounds: 1,
  });
  repo.must('done', 'fn-1.1', '--force');
  repo.commit();
  expect(freshness(repo)).toBe('current');
  expect(repo.edit(SPEC, ...INSERTION).rules()).toEqual(['rid-renumbered']);
  expect(freshness(repo)).toBe('the spec or its tasks changed after the review');
});

test('a completion review must judge every G-ID, and a violated one blocks', () => {
  const repo = workedLamp().write('.flow/criteria.md', '- **G1:** Nothing gets hot.\n');
  const args = ['completion', 'fn-1'];
  expect(saying('SHIP').review(repo, args).error).toContain('has no result for G1');
  expect(
    saying('SHIP', { criteria: [{ id: 'G1', status: 'violated' }] }).review(repo, args).verdict,
  ).toBe('NEEDS_WORK');
  expect(
    saying('SHIP', { criteria: [{ id: 'G1', status: 'met' }] }).review(repo, [...args, '--force'])
      .criteria,
  ).toEqual([{ id: 'G1', status: 'met' }]);
  expect(repo.must('show', 'fn-1')).toMatchObject({
    completion_review_status: 'ship',
    plan_review_rounds: 0,
  });
});

test('a review is about exact code, before, during and after', () => {
  const repo = workedLamp().write('new.ts', '');
  expect(new Reviewer().review(repo).code).toBe('tree-dirty');
  expect(
    new Reviewer({ answer: answerOf('SHIP'), shell: 'echo >> src/dim.ts' }).review(
      repo.remove('new.ts'),
    ).code,
  ).toBe('changed-meanwhile');
  expect(repo.has(RECEIPT)).toBe(false);
  repo.git('checkout', 'src');
  new Reviewer().review(repo);
  expect([freshness(repo), freshness(repo.write('new.ts', ''))]).toEqual([
    'current',
    'there are uncommitted changes in new.ts',
  ]);
  repo.commit();
  expect(freshness(repo)).toMatch(/^it was made for \w{7}, but HEAD is \w{7}$/);
});

test('on the default branch, the base is just before the evidence', () => {
  const repo = workedLamp();
  repo.git('checkout', '-qB', 'main');
  expect(new Reviewer().review(repo).code).toBe('nothing-to-review');
  repo.must(
    'done',
    'fn-1.2',
    '--force',
    '--evidence',
    JSON.stringify({ commits: [repo.git('rev-parse', 'HEAD')] }),
  );
  expect(new Reviewer().review(repo).base).toBe(repo.git('rev-parse', 'HEAD~1'));
});

test('the reviewer is warned about when it is the model that wrote the work', () => {
  const repo = workedLamp();
  repo.commit('More\n\nCo-Authored-By: Claude Opus 4.5 <noreply@example.invalid>');
  const warning = (...more: string[]) =>
    new Reviewer().review(repo, ['impl', 'fn-1.2', '--force', ...more]).warning;
  expect(warning('--backend', 'claude')).toContain('"Claude Opus 4.5"');
  expect([warning(), warning('--backend', 'copilot:claude-sonnet-4.6')]).toEqual([
    undefined,
    undefined,
  ]);
  expect(warning('--author', 'gpt-9')).toContain('"gpt-9"');
});

test('a trivial change ships without a reviewer, unless triage is off', () => {
  const repo = workedLamp();
  repo.write('README.md', 'Hello').commit();
  const args = ['impl', 'fn-1.2', '--base', 'HEAD~1', '--force'];
  const reviewer = saying('NEEDS_WORK');
  expect([reviewer.review(repo, args).verdict, reviewer.calls, freshness(repo)]).toEqual([
    'SHIP',
    [],
    'current',
  ]);
  expect(JSON.parse(repo.read(RECEIPT))).toMatchObject({
    mode: 'triage_skip',
    changed_file_count: 1,
  });
  expect([
    reviewer.review(repo, [...args, '--no-triage']).verdict,
    reviewer.review(repo, args, { FLOW_RALPH_NO_TRIAGE: '1' }).verdict,
  ]).toEqual(['NEEDS_WORK', 'NEEDS_WORK']);
});

test('a QA receipt stays current across its own bookkeeping commits', () => {
  const repo = workedLamp();
  repo
    .write(
      '.flow/review-receipts/qa.json',
      JSON.stringify({
        type: 'qa_verdict',
        id: 'fn-1-lamp',
        verdict: 'SHIP',
        head_sha: repo.git('rev-parse', 'HEAD'),
      }),
    )
    .commit('chore(flow): qa verdict fn-1');
  expect(freshness(repo)).toBe('current');
  repo.write('other.ts', '').commit('chore(flow): qa verdict fn-1');
  expect(freshness(repo)).toContain('but HEAD is');
});

test('evidence-unreachable marks an amended commit, and not one of another work tree', () => {
  const repo = workedLamp();
  const other = repo.worktree('other');
  other.must(
    'done',
    'fn-1.1',
    '--force',
    '--evidence',
    JSON.stringify({ commits: [other.commit()] }),
  );
  const hash = repo.git('rev-parse', '--short', 'HEAD');
  repo.must(
    'done',
    'fn-1.2',
    '--force',
    '--evidence',
    JSON.stringify({ commits: ['ticket-77', hash] }),
  );
  expect(repo.rules()).toEqual([]);
  repo.git('commit', '-q', '--amend', '-m', 'Amended');
  expect(repo.check().findings).toMatchObject([
    { rule: 'evidence-unreachable', severity: 'warning', column: 23, endColumn: 23 + hash.length },
  ]);
});

test('over the protocol, a finding shows beside the rules in one file, and a review can be cancelled', async () => {
  const repo = workedLamp().edit(SPEC, 'dims.\n', 'dims.\n- **R3:** Lamp hums.\n');
  const reviewer = saying('NEEDS_WORK', { findings: [finding({ path: SPEC })] });
  const client = await EditorClient.start(repo, { env: reviewer.env });
  const request = {
    cwd: repo.root,
    name: 'review',
    input: { kind: 'plan', id: 'fn-1', backend: 'codex', force: true },
  };
  await client.request('specrill/operate', request);
  await expect
    .poll(() =>
      client
        .diagnostics(SPEC)
        .map(({ code }) => code)
        .sort(),
    )
    .toEqual(['P1', 'rid-uncovered']);

  reviewer.will({ act: 'hang' });
  const source = new CancellationTokenSource();
  const running = client.connection.sendRequest('specrill/operate', request, source.token);
  await expect.poll(() => reviewer.home.has('pids')).toBe(true);
  source.cancel();
  await expect(running).rejects.toMatchObject({ data: { code: 'cancelled' } });
});

describeCorpus('real receipts', () => {
  test.for(FLOW_BUNDLES)('every one in %s is read and shown', async (name) => {
    const repo = cloneBundle(name);
    const files = repo
      .git('ls-files', '*.json')
      .split('\n')
      .filter((file) => /"type": ?"(?:\w+_review|qa_verdict)"/.test(repo.read(file)));
    const client = await EditorClient.start(repo);
    const rows = (path: readonly string[]) =>
      client.request<Row[]>('specrill/rows', { view: 'receipts', path });
    const shown = (await Promise.all((await rows([])).map(({ path }) => rows(path)))).flat();
    expect(shown.map(({ path }) => path.at(-1)).sort()).toEqual(files.sort());
    expect(files).toHaveLength({ 'flow-next': 5, containai: 6, miobridge: 0 }[name]);
    for (const { description } of shown)
      expect(description).toMatch(
        /^(?:SHIP|NEEDS_WORK) · stale.* it (?:does not name|was made for)/,
      );
  });
});

test('linking the lens leaves a plan review current', () => {
  const repo = workedLamp();
  new Reviewer().review(repo, ['plan', 'fn-1']);
  repo.must('lens', 'spec', 'fn-1');
  expect(repo.must('receipts')).toMatchObject({ receipts: [{ current: true }] });
});
