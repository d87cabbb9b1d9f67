import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { SETTLE_MS } from '../../core/workspace/loose-files';
import { OPENSPEC } from '../support/format-projects';
import { depending, FROZEN_LAMP, INSERTION, SPEC, TASK_2 } from '../support/lamp';
import { Repo } from '../support/repo';

const FAN = '.flow/specs/fn-2-fan.json';

const CHANGES: [string, (repo: Repo) => unknown, string[]][] = [
  [
    'a task, to the same size',
    (repo) => repo.edit(TASK_2, 'R2', 'R7'),
    ['rid-uncovered', 'satisfies-unknown'],
  ],
  ['the spec', (repo) => repo.edit(SPEC, ...INSERTION), ['rid-renumbered']],
  [
    'runtime state',
    (repo) => repo.write('.git/flow-state/tasks/fn-1-lamp.1.state.json', '{'),
    ['sidecar-invalid'],
  ],
  ['a deleted sidecar', (repo) => repo.remove('.flow/tasks/fn-1-lamp.2.json'), ['sidecar-missing']],
  [
    'a spec that it depends on',
    (repo) => repo.remove(FAN, FAN.replace('json', 'md')),
    ['dependency-unknown'],
  ],
  [
    'a cycle closed elsewhere',
    (repo) => repo.edit(FAN, '[]', '["fn-1-lamp"]'),
    ['dependency-cycle'],
  ],
  ['a Done summary', (repo) => repo.edit(TASK_2, 'summary\nTBD', 'summary\nYes'), []],
  [
    'a glossary',
    (repo) => repo.write('GLOSSARY.md', '## Fades\n_Avoid_: dims\n'),
    ['glossary-avoid'],
  ],
  [
    'history alone',
    (repo) => repo.git('reset', '-q', '--soft', 'swapped'),
    ['rid-renumbered', 'rid-renumbered'],
  ],
];

test('cached findings never outlive what they rest on', async () => {
  const cases = CHANGES.map(([name, change, rules]) => {
    const repo = Repo.of(
      FROZEN_LAMP +
        depending('fn-1-lamp', ['fn-2-fan']).replace('{', '{"plan_review_rounds": 1,') +
        depending('fn-2-fan', []),
    );
    const text = repo.read(SPEC);
    repo.commit();
    repo.git('switch', '-q', '--orphan', 'swapped');
    repo.git('checkout', 'main', '--', '.');
    repo
      .write(
        SPEC,
        text.replace(/R([12])/g, (_, number) => (number === '1' ? 'R2' : 'R1')),
      )
      .commit();
    repo.git('switch', '-q', 'main');
    return { name, change, rules, repo };
  });
  // Files are cached only once their times have settled, so this wait is the condition itself.
  await sleep(2100);
  for (const { repo, change } of cases) {
    expect(repo.rules()).toEqual([]);
    expect(repo.read('.git/specrill/cache/findings.json')).toContain('fn-1-lamp');
    repo.must('list');
    expect(repo.has('.git/specrill/cache/summaries.json')).toBe(true);
    change(repo);
  }
  await sleep(2100);
  for (const { name, repo, rules } of cases)
    expect([repo.rules(), repo.rules()], name).toEqual([rules, rules]);
  for (const { name, repo } of cases)
    expect(repo.must('list'), name).toEqual(repo.remove('.git/specrill/cache').must('list'));
});

test('what is kept follows the specs that share a number, earlier versions and edits', async () => {
  const twin = '.flow/specs/fn-1-twin.md';
  const shared = Repo.of(FROZEN_LAMP + depending('fn-1-twin', []));
  const fees = 'openspec/specs/fees/spec.md';
  const renamed = Repo.of(OPENSPEC).edit(
    'openspec/changes/add-waiver/specs/fees/spec.md',
    'ADDED Requirements\n\n### Requirement: Waiver',
    'MODIFIED Requirements\n\n### Requirement: Late fee',
  );
  renamed.commit();
  renamed.edit(fees, 'Requirement: Late fee', 'Requirement: Overdue charge').commit();
  const forget = (repo: Repo) => repo.remove('.git/specrill/cache');
  const messages = () =>
    renamed
      .check()
      .findings.map(({ message }) => message)
      .join();
  const search = () => shared.must('search', 'dims');
  await sleep(SETTLE_MS + 100);

  const first = [shared.check(), messages(), search()];
  expect(shared.read('.git/specrill/cache/findings.json')).toContain('shares its number');
  expect(renamed.read('.git/specrill/cache/findings.json')).toContain('It was renamed to');
  expect(shared.read('.git/specrill/cache/search.json')).toContain('dims');
  expect([shared.check(), messages(), search()]).toEqual(first);

  // The same files, with no history behind them.
  renamed.git('checkout', '-q', '--orphan', 'fresh');
  renamed.commit();
  expect(messages()).toContain('has no requirement');
  expect(messages()).not.toContain('It was renamed to');

  shared.write(twin, '# The twin of the lamp\n');
  const moved = shared.check();
  expect(moved).not.toEqual(first[0]);
  expect(moved).toEqual(forget(shared).check());

  search();
  shared.edit(SPEC, 'dims', 'hums');
  await sleep(SETTLE_MS + 100);
  expect(JSON.stringify(search())).not.toContain('"criterion"');
});
