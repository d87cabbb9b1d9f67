import { expect, test } from 'vitest';
import { expectRefusal } from '../support/refusals';
import { Repo } from '../support/repo';
import { answerOf, finding, RECEIPT, Reviewer, workedLamp } from '../support/reviewer';

const SPEC = '.flow/specs/fn-1-lamp.md';
const P0 = { answer: answerOf('NEEDS_WORK', { findings: [finding({ severity: 'P0' })] }) };
const AGENT = { SPECRILL_AGENT: '1' };

function finished(repo = workedLamp()): Repo {
  repo.must('done', 'fn-1.1', '--force');
  repo.must('done', 'fn-1.2', '--force', '--range', 'main..HEAD');
  repo.commit('Finish');
  return repo;
}

const bodyOf = (repo: Repo) => repo.must('pr', 'body', 'fn-1') as { body: string; draft: boolean };

test('an open P0 leads the anchor and the body, makes a draft, and stops all but a person', () => {
  const repo = finished();
  expect(bodyOf(repo).draft).toBe(false);
  new Reviewer(P0).review(repo);
  repo.commit('Keep the receipt');
  const said = 'says NEEDS.?_WORK: P0 Level goes negative';
  expect(repo.run(['anchor', 'fn-1.2']).stdout).toMatch(
    new RegExp(`^# Anchor.*\n\n## Open findings\n\n- .*${said}.*\n  Nothing stops it`),
  );
  const { body, draft } = bodyOf(repo);
  expect([draft, /^## .*\n\n.*/m.exec(body)?.[0]]).toEqual([
    true,
    expect.stringMatching(new RegExp(`^## Not established\n\n.*${said}`)),
  ]);
  expectRefusal(repo, ['spec', 'close', 'fn-1'], 'not-established');
  repo.write('other.ts', '').commit('Change something else');
  expectRefusal(repo, ['spec', 'close', 'fn-1'], 'not-established');
  expectRefusal(repo, ['spec', 'close', 'fn-1', '--force'], 'person-only', AGENT);
  expectRefusal(repo, ['done', 'fn-1.2', '--force'], 'person-only', AGENT);

  repo.must('spec', 'close', 'fn-1', '--force', '--reason', 'Dead code');
  expect(bodyOf(repo).body).toMatch(
    new RegExp(`## Overridden\n\n.*forced fn-1-lamp on .*: Dead code\n.*${said}`),
  );
  repo.must('spec', 'reopen', 'fn-1');
  expectRefusal(repo, ['spec', 'close', 'fn-1'], 'not-established');
});

test("a task's override travels with its files, whatever the reason says", () => {
  const repo = workedLamp();
  repo.must('done', 'fn-1.1', '--force');
  repo.must('start', 'fn-1.2');
  new Reviewer(P0).review(repo);
  expectRefusal(repo, ['done', 'fn-1.2'], 'not-established');
  expect(repo.run(['done', 'fn-1.2', '--reason', 'x']).stderr).toContain('goes with --force');
  const findings = repo.rules();
  repo.must('done', 'fn-1.2', '--force', '--reason', 'Wrong --> R9\n## Evidence', '--test', 't');
  repo.remove('.git/flow-state').commit();
  expect(repo.rules()).toEqual(findings);
  expect(bodyOf(repo).body).toMatch(/forced fn-1-lamp\.2 on .*: Wrong/);
  repo.must('spec', 'close', 'fn-1');
});

test('findings carry over to another reviewer, as a chain of its own', () => {
  const repo = workedLamp();
  const reviewer = new Reviewer(P0);
  reviewer.review(repo);
  repo.write('other.ts', '').commit();
  const other = ['impl', 'fn-1.2', '--backend', 'claude'];
  expect(reviewer.will({ answer: answerOf('SHIP') }).review(repo, other).verdict).toBe(
    'NEEDS_WORK',
  );
  expect(JSON.stringify(reviewer.calls.at(-1))).toContain('Level goes negative');
  const { findings } = JSON.parse(repo.read(RECEIPT)) as { findings: Record<string, unknown> };
  expect(findings).not.toHaveProperty('supersedesReceiptId');
  expect(findings).toMatchObject({
    backend: 'claude',
    round: 1,
    items: [{ ordinal: 1, status: 'open', firstSeenReceiptId: findings.sourceReceiptId }],
  });
  repo.write('src/dim.ts', 'fixed').commit();
  reviewer.will({ answer: answerOf('SHIP', { earlier: [{ ordinal: 1, status: 'fixed' }] }) });
  expect(reviewer.review(repo).verdict).toBe('SHIP');
});

test('committing the receipt voids nothing, and a stale review can be repeated', () => {
  const repo = workedLamp();
  const reviewer = new Reviewer();
  const isCurrent = () => (repo.must('receipts').receipts as { current: boolean }[])[0]?.current;
  reviewer.review(repo);
  repo.commit('Keep the receipt');
  expect([isCurrent(), reviewer.review(repo).code]).toEqual([true, 'review-unchanged']);
  repo.git('switch', '-q', 'main');
  repo.write('other.ts', '').commit();
  repo.git('rebase', '-q', 'main', 'lamp/dimmer');
  expect([isCurrent(), reviewer.review(repo).verdict, isCurrent()]).toEqual([false, 'SHIP', true]);
});

test('a shallow clone of a squash knows the words that a task was done against', () => {
  const repo = finished();
  repo.git('switch', '-q', 'main');
  repo.git('merge', '--squash', 'lamp/dimmer');
  repo.write(SPEC, repo.read(SPEC).replace(/(?<=\*\*R2:\*\* )/, 'Never: ')).commit();
  const clone = new Repo();
  clone.git('clone', '-q', '--depth=1', `file://${repo.root}`, '.');
  expect(clone.run(['spec', 'close', 'fn-1']).stderr).toMatch(/R2 changed after .* "Never: /);
  expect(clone.read(String(clone.must('lens', 'spec', 'fn-1').path))).toContain(
    'criterion changed',
  );
  expectRefusal(clone, ['done', 'fn-1.2', '--force'], 'person-only', AGENT);
  clone.edit(SPEC, 'Never: ', '').must('spec', 'close', 'fn-1');
});

test('a gate that failed stops the close, and one that has not run does so only if required', () => {
  const repo = finished();
  const settings = { gates: { test: 'test ! -e broken' } };
  const close = () => repo.run(['spec', 'close', 'fn-1', '--dry-run']).stderr;
  const gate = () => repo.run(['gate', 'run', '--gate', 'test']).code;
  repo.write('.flow/specrill.json', JSON.stringify(settings)).write('broken', '').commit();
  expect([close(), gate(), close()]).toEqual(['', 1, expect.stringContaining('"test" failed')]);
  repo.write('.flow/specrill.json', JSON.stringify({ ...settings, requireEvidence: ['gates'] }));
  repo.remove('broken').commit();
  expect([close(), gate()]).toEqual([expect.stringContaining('has not passed'), 0]);
  repo.write('.flow/notes.md', 'A record.').commit();
  expect(close()).toBe('');
});
