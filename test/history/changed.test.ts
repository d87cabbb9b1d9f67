import { describe, expect, test } from 'vitest';
import type { SpecCoverage } from '../../core/operations/specs/coverage';
import { EditorClient } from '../support/editor-client';
import { expectRefusal } from '../support/refusals';
import { Repo } from '../support/repo';

const SPEC = '.flow/specs/fn-1-lamp.md';
const TASK = '.flow/tasks/fn-1-lamp.1.md';

function lamp(): Repo {
  const repo = Repo.of(`
=== specs/fn-1-lamp.md (commit 1)
# Lamp

## Acceptance Criteria
- **R1:** It dims
=== tasks/fn-1-lamp.1.md (commit 1)
---
satisfies: [R1]
---
# fn-1-lamp.1 Dim`);
  repo.git('checkout', '-q', '-b', 'work');
  return repo;
}

const FINISHERS = {
  Specrill: (repo: Repo) =>
    void repo.must('done', 'fn-1.1', '--force', '--summary', 'Built.', '--test', 'true'),
  flowctl: (repo: Repo) =>
    void repo
      .edit(TASK, 'summary\nTBD', 'summary\nBuilt.')
      .edit(TASK, '- Commits:', '- Commits: abc1234'),
};

function finished(by: keyof typeof FINISHERS): Repo {
  const repo = lamp();
  FINISHERS[by](repo);
  repo.commit('Finish');
  return repo;
}

const invert = (repo: Repo) => repo.edit(SPEC, 'It dims', 'It never dims');

function stateIn(repo: Repo): string {
  const [spec] = (repo.json('coverage') as { specs: SpecCoverage[] }).specs;
  const { state, changed } = spec?.criteria[0] ?? {};
  return `${state ?? ''}${changed ? ', changed' : ''}`;
}

function squash(repo: Repo): void {
  repo.git('checkout', '-q', 'main');
  repo.git('merge', '-q', '--squash', 'work');
  repo.commit('Squash');
  repo.git('branch', '-q', '-D', 'work');
}

function shallow(repo: Repo, depth: number): Repo {
  const clone = new Repo();
  clone.git('clone', '-q', `--depth=${depth}`, `file://${repo.root}`, '.');
  return clone;
}

function changeMain(repo: Repo, change: (repo: Repo) => unknown): void {
  repo.git('checkout', '-q', 'main');
  change(repo);
  repo.commit('On main');
  repo.git('checkout', '-q', 'work');
}

const CHANGED = 'in-progress, changed';

describe.each(['Specrill', 'flowctl'] as const)('a task that %s finished', (by) => {
  /** Where history no longer has the old words beside the finished task. */
  const BY_RECORD = by === 'Specrill' ? CHANGED : 'done';

  test('a change after a squash merge is found, and stops the close', () => {
    const repo = finished(by);
    squash(repo);
    expect(repo.rules()).not.toContain('criterion-changed');
    invert(repo);
    expect(repo.rules()).toContain('criterion-changed');
    repo.commit();
    expect(stateIn(repo)).toBe(CHANGED);
    expectRefusal(repo, ['spec', 'close', 'fn-1'], 'not-established');
  });

  test('a change inside a squash merge needs the record', () => {
    const repo = finished(by);
    invert(repo).commit();
    squash(repo);
    expect(stateIn(repo)).toBe(BY_RECORD);
  });

  test('a change is found after a rebase, and then in shallow clones', () => {
    const repo = finished(by);
    invert(repo).commit();
    changeMain(repo, () => repo.write('other.ts', ''));
    repo.git('rebase', '-q', 'main');
    expect([repo, shallow(repo, 2), shallow(repo, 1)].map(stateIn)).toEqual([
      CHANGED,
      CHANGED,
      BY_RECORD,
    ]);
  });

  test('a change on main is found in a merge, and by the record in a rebase', () => {
    const repo = finished(by);
    changeMain(repo, invert);
    repo.git('merge', '-q', '--no-edit', 'main');
    expect(stateIn(repo)).toBe(CHANGED);
    repo.git('rebase', '-q', 'main');
    expect(stateIn(repo)).toBe(BY_RECORD);
  });

  test('a change is found across a retitle, before and after its commit', () => {
    const repo = finished(by);
    invert(repo).must('spec', 'set-title', 'fn-1', '--title', 'Desk light');
    expect(stateIn(repo)).toBe(CHANGED);
    repo.commit();
    expect([repo.has(SPEC), stateIn(repo)]).toEqual([false, CHANGED]);
  });
});

test('only a person accepts, and the acceptance travels with the files', () => {
  const repo = finished('flowctl');
  const accept = ['criterion', 'accept', 'fn-1', 'r1'];
  expectRefusal(repo, accept, 'criterion-unchanged');
  invert(repo);
  expectRefusal(repo, accept, 'person-only', { SPECRILL_AGENT: '1' });
  repo.must(...accept);
  repo.commit();
  const clone = shallow(repo, 9);
  expect(stateIn(clone)).toBe('done');
  clone.must('spec', 'close', 'fn-1');
});

test('reopening adds a task to a closed spec, and the criterion is done when that is', () => {
  const repo = finished('Specrill');
  repo.must('spec', 'close', 'fn-1');
  invert(repo).commit();
  expect(repo.rules()).toEqual(['criterion-changed']);
  const reopen = ['criterion', 'reopen', 'fn-1', 'R1'];
  expectRefusal(repo, reopen, 'person-only', { SPECRILL_AGENT: '1' });
  expect(repo.must(...reopen)).toMatchObject({ task: 'fn-1-lamp.2' });
  expect(stateIn(repo)).toBe('in-progress');
  repo.must('done', 'fn-1.2', '--force');
  expect(stateIn(repo)).toBe('done');
});

test('a shallow clone says what it could not compare, unless done recorded it', () => {
  const unchecked = (by: keyof typeof FINISHERS) =>
    shallow(finished(by), 1)
      .check()
      .notChecked.some(({ rule }) => rule === 'criterion-changed');
  expect([unchecked('flowctl'), unchecked('Specrill')]).toEqual([true, false]);
});

test('the editor reports a change as it is typed, and offers both decisions', async () => {
  const client = await EditorClient.start(finished('flowctl'));
  await client.open(SPEC);
  await client.type(SPEC, 'It dims', 'It never dims');
  await client.expectRules(SPEC, ['criterion-changed']);
  const lenses = await client.request('textDocument/codeLens', client.at(SPEC, 'R1'));
  expect(JSON.stringify(lenses)).toContain('changed · ○ claimed · fn-1.1');
  const [accept, reopen] = await client.actions(SPEC, 'R1');
  expect([accept?.title, reopen?.title]).toEqual([
    expect.stringMatching(/^Accept/),
    expect.stringMatching(/^Reopen/),
  ]);
  await client.apply(accept?.edit ?? {});
  await client.expectRules(SPEC, []);
});
