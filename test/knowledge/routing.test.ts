import fs from 'node:fs';
import { expect, test } from 'vitest';
import type { Output } from '../../core/dispatch';
import { cloneBundle, describeCorpus } from '../support/corpus';
import { expectRefusal } from '../support/refusals';
import { CLI, Repo } from '../support/repo';
import { editJson, MANIFEST, matcher, route, shop, topic } from './shop';

describeCorpus("Flow2Spec's own knowledge", () => {
  test('routes as Flow2Spec does', () => {
    const repo = cloneBundle('flow2spec');
    const requests = [
      'f2s-req-plan',
      'git commit then continue the task',
      '提交代码',
      'refund webhook',
    ];
    expect(requests.map((request) => route(repo, request).topics)).toEqual([
      ['f2s-task', 'f2s-req-plan'],
      ['f2s-git-commit', 'f2s-task'],
      ['f2s-git-commit'],
      ['fallback-triage'],
    ]);
    // The phrase ".task" is not the word.
    expect(route(repo, 'add a task').fallback).toBe(true);
    expect(route(repo, 'clean .task/').topics).toEqual(['f2s-task']);
  });

  test('has one unregistered topic, three links out of the bundle, and nothing to build', () => {
    const repo = cloneBundle('flow2spec');
    expect(
      repo.check().findings.map(({ severity, rule, file }) => `${severity} ${rule} ${file}`),
    ).toEqual([
      ...Array<string>(3).fill('warning link-dead .Knowledge/index.md'),
      `warning topic-unregistered ${topic('f2s-flow2spec-architecture')}`,
    ]);
    repo.must('knowledge', 'init');
    repo.must('knowledge', 'build');
    expect(repo.git('status', '--short')).toBe('');
  });
});

test('dependencies come first, and each topic says why it is there', () => {
  const repo = shop();
  expect(route(repo, 'Refunds are late')).toMatchObject({
    candidates: [{ task: 'refunds', score: 16 }],
    topics: ['payments', 'refunds'],
    reading: [
      { reason: 'refunds depends on it' },
      { reason: 'the request has "refund" (route refunds)' },
    ],
    confidence: 'low',
    fallback: false,
    ok: true,
  });
  expect(route(repo, '用户申请退款').confidence).toBe('medium');
  expect(route(repo, 'anything', '--task', 'Payments')).toMatchObject({
    confidence: 'high',
    topics: ['payments'],
  });
  expect(route(repo, 'a prepayment apiary')).toMatchObject({
    topics: ['fallback-triage'],
    fallback: true,
    next: expect.stringContaining('Do not change anything yet') as string,
  });
});

test('all four lists count, and exclusion beats a route that is named', () => {
  const repo = editJson(shop(), matcher('refunds'), {
    includeAll: ['money', 'back'],
    excludeAny: ['tax'],
    excludeAll: ['gift', 'card'],
  });
  const requests = [
    'money',
    'back with the money',
    'tax refund',
    'gift refund',
    'gift card refund',
  ];
  expect(requests.map((request) => route(repo, request).topics.includes('refunds'))).toEqual([
    false,
    true,
    false,
    true,
    false,
  ]);
  expect(route(repo, 'tax', '--task', 'refunds')).toMatchObject({
    fallback: true,
    excluded: [{ task: 'refunds', reason: 'has "tax"' }],
  });
});

test('a long dependency does not crowd out the matched topic', () => {
  const repo = shop().edit(topic('payments'), '# Payments', '- A rule.\n'.repeat(446));
  const { reading, markdown } = route(repo, 'refund');
  expect(reading.map(({ id, text }) => [id, text !== null])).toEqual([
    ['payments', false],
    ['refunds', true],
  ]);
  expect(markdown).toMatch(/payments\.md; \d+ lines, not shown/);
  expect(route(repo, 'payment api').reading[0]?.text).toContain('are cents');
});

test('an unreadable matcher is a finding, and is missing from a routing', () => {
  const repo = shop().write(matcher('refunds'), '{"includeAny": [').remove(topic('payments'));
  expect(repo.rules()).toEqual(['topic-missing', 'matcher-invalid']);
  expect(route(repo, 'payment api refund', '--context', 'plan.md')).toMatchObject({
    ok: false,
    missing: [{ path: matcher('refunds') }, { path: topic('payments') }, { path: 'plan.md' }],
  });
  expectRefusal(repo.write(MANIFEST, '{'), ['knowledge', 'route', 'x'], 'routing-invalid');
  expect(repo.rules()).toEqual(['routing-invalid']);
});

test('a cycle is reported once, and routing still ends', () => {
  const repo = editJson(shop(), MANIFEST, {
    topicDependencies: { refunds: ['payments'], payments: ['refunds'] },
  });
  expect(repo.check().findings).toMatchObject([
    {
      rule: 'topic-cycle',
      message: expect.stringContaining('payments → refunds → payments') as string,
    },
  ]);
  expect(route(repo, 'refund').topics).toEqual(['payments', 'refunds']);
});

test('a topic outside the repository is never read or written', () => {
  const secret = new Repo().write('secret.md', 'hunter2');
  const linked = shop().remove(topic('refunds'));
  fs.symlinkSync(secret.path('secret.md'), linked.path(topic('refunds')));
  const named = shop()
    .remove(topic('refunds'))
    .edit(MANIFEST, topic('refunds'), secret.path('secret.md'));
  for (const repo of [linked, named]) {
    expect(repo.rules()).toContain('path-outside');
    expect(JSON.stringify(route(repo, 'refund'))).not.toContain('hunter2');
    repo.run(['knowledge', 'build', '--fix-topics']);
    repo.run(['knowledge', 'rm', 'refunds']);
    expect(secret.read('secret.md')).toBe('hunter2');
  }
});

test('files with CRLF and a BOM, and paths with backslashes, route the same', () => {
  const repo = shop();
  const clean = route(repo, 'refund');
  repo.edit(MANIFEST, topic('refunds'), String.raw`.\\.Knowledge\\topics\\refunds.md`);
  for (const [file, text] of Object.entries(repo.files()))
    repo.write(file, `\uFEFF${text.replaceAll('\n', '\r\n')}`);
  expect(repo.rules()).toEqual([]);
  expect(route(repo, 'refund').summary).toBe(clean.summary);
});

const CART = `
  === specs/fn-1-cart.md
  # Cart
  ## Acceptance Criteria
  - **R1:** A refund reaches the buyer.
  === tasks/fn-1-cart.1.md (in_progress)
  ---
  satisfies: [R1]
  ---
  # Send the money
  **Touches:** [src/mail/**]
  === tasks/fn-1-cart.2.md
  # Round amounts
  **Files:** \`src/pay/ledger.ts\`
  === .flow/memory/bug/data/twice-2026-01-01.md
  ---
  title: Mail went out twice
  module: src/mail/send.ts
  ---
  Use a key.
  === .flow/memory/bug/ui/flicker-2026-01-01.md
  ---
  title: Flicker
  ---`;

test("a task's anchor has the topics of its criteria and its files, and the memory on its code", () => {
  const repo = shop(CART);
  const sections = (task: string) =>
    Object.fromEntries(
      (repo.json('anchor', task) as Output<'anchor'>).sections.map(({ name, output }) => [
        name,
        output,
      ]),
    );
  expect(sections('fn-1.1').knowledge).toMatch(/--- payments ---.*are cents.*--- refunds ---/s);
  expect(sections('fn-1.1').memory_matches).toMatch(/^--- bug\/data\/twice.*Use a key\.$/s);
  expect(sections('fn-1.2').knowledge).toContain('payments: it covers src/pay/ledger.ts');
  expect(sections('fn-1.2')).not.toHaveProperty('memory_matches');
});

test('finishing a task proposes the topics and memory that did not change with the code', () => {
  const repo = shop(CART).write('src/pay/ledger.ts', '').write('src/mail/send.ts', '');
  const evidence = JSON.stringify({ commits: [repo.commit()] });
  repo.edit(topic('refunds'), '## Rules', '## Rules\nIn a day.');
  expect(
    repo.must('done', 'fn-1.1', '--summary', 'Sent.', '--evidence', evidence).outdated,
  ).toMatchObject([
    { kind: 'topic', id: 'payments', reason: 'it covers src/pay/ledger.ts' },
    { kind: 'memory', id: 'bug/data/twice-2026-01-01' },
  ]);
});

test('as a pre-commit hook, remind stops routed code that comes without its topic', () => {
  const repo = shop().write(
    '.git/hooks/pre-commit',
    `#!/bin/sh\nnode "${CLI}" knowledge remind --strict\n`,
  );
  fs.chmodSync(repo.path('.git/hooks/pre-commit'), 0o755);
  repo.write('docs/refund.md', 'Prose.').write('src/other.ts', '').commit();
  expect(() => repo.write('src/refund/queue.ts', '').commit()).toThrow(
    /refunds\.md: src\/refund\/queue\.ts routes to it/,
  );
  expect(repo.run(['knowledge', 'remind']).code).toBe(0);
  repo.edit(topic('refunds'), '## Rules', '## Rules\nQueued.').commit();
  expect(repo.must('knowledge', 'remind', '--base', 'HEAD~2').outdated).toEqual([]);
});
