import { expect, test } from 'vitest';
import type { SpecCoverage } from '../../core/operations/specs/coverage';
import { nodesAt } from '../../core/views/node';
import { specsView } from '../../core/views/specs';
import { openFixture } from '../support/findings';
import { LAMP, SPEC } from '../support/lamp';
import { expectRefusal } from '../support/refusals';
import { Repo } from '../support/repo';

const PLAIN = `
    === specs/fn-1-lamp.md
    # Lamp
    ## Acceptance Criteria
    - Lamp turns on.
    - [x] Lamp dims.
    === tasks/fn-1-lamp.1.md`;

const coverage = (repo: Repo) => (repo.json('coverage') as { specs: SpecCoverage[] }).specs[0];

test('unnumbered criteria show in coverage, the anchor, the lens and the sidebar', () => {
  const repo = Repo.of(PLAIN);
  expect(coverage(repo)).toMatchObject({
    format: 'flow',
    criteria: [],
    unnumbered: [
      { line: 3, text: 'Lamp turns on.' },
      { line: 4, text: 'Lamp dims.' },
    ],
  });
  expect(repo.run(['coverage']).stdout).toMatch(/\(2 unnumbered\)[^]*unnumbered +Lamp dims\./);
  expect(repo.run(['anchor', 'fn-1.1']).stdout).toMatch(
    /## Criteria[^#]*no R-ID[^#]*- Lamp dims\./,
  );

  const { path } = repo.must('lens', 'spec', 'fn-1') as { path: string };
  expect(repo.read(path).match(/Lamp dims\.|>unnumbered</g)).toEqual([
    '>unnumbered<',
    'Lamp dims.',
    '>unnumbered<',
  ]);

  const view = specsView(openFixture(PLAIN).project, undefined, []);
  expect(nodesAt(view, ['fn-1-lamp', 'Criteria'])).toMatchObject([
    { label: 'Lamp turns on.', context: 'unnumbered' },
    { label: 'Lamp dims.' },
  ]);
});

test('spec number only inserts, once, and --dry-run writes nothing', () => {
  const text = (...ids: string[]) =>
    `\uFEFF# Lamp\r\n## Acceptance\r\n*   ${ids[0] ?? ''}On.  \r\n\r\n1. [x] ${ids[1] ?? ''}Dims 灯\r\n   - by dial`;
  const repo = Repo.of(PLAIN).write(SPEC, text());
  const criteria = [
    { id: 'R1', line: 3, text: 'On.' },
    { id: 'R2', line: 5 },
  ];
  expect(repo.must('spec', 'number', 'fn-1', '--dry-run')).toMatchObject({ criteria });
  expect(repo.read(SPEC)).toBe(text());
  expect(repo.must('spec', 'number', 'fn-1')).toMatchObject({
    criteria,
    message: expect.stringContaining('flowctl skips checkboxes') as string,
  });
  expect(repo.must('spec', 'number', 'fn-1')).toMatchObject({ criteria: [] });
  expect(repo.read(SPEC)).toBe(text('**R1:** ', '**R2:** '));
  expect(repo.rules('--fix')).toEqual([]);
  expect(repo.read(SPEC)).toContain('\n- **R2:** Dims');
});

test('add-criterion never makes a tombstone', () => {
  const repo = Repo.of(LAMP);
  repo.must('spec', 'add-criterion', 'fn-1', 'Dropped: frames are counted');
  expect(coverage(repo)?.criteria.at(-1)).toMatchObject({ id: 'R3', state: 'unplanned' });
  for (const text of ['DROPPED: frames are counted', 'Lamp hums. (Superseded by R1.)'])
    expectRefusal(repo, ['spec', 'add-criterion', 'fn-1', text], 'text-invalid');
});

test('validate groups lost commits by spec, and --all leaves out closed specs', () => {
  const repo = Repo.of(LAMP);
  repo.must('init');
  const evidence = JSON.stringify({ commits: [repo.commit()] });
  for (const task of ['fn-1.1', 'fn-1.2'])
    repo.must('done', task, '--force', '--evidence', evidence);
  repo.git('commit', '-q', '--amend', '-m', 'Amended');
  const warnings = [expect.stringContaining('cited by fn-1.1 and fn-1.2') as string];
  expect(repo.must('validate', '--all')).toMatchObject({ specs: [{ warnings }] });
  repo.must('spec', 'close', 'fn-1');
  expect(repo.must('validate', '--all')).toMatchObject({ total_warnings: 0 });
  expect(repo.must('validate', '--spec', 'fn-1')).toMatchObject({ warnings });
});

test('validate says once what is wrong in several files', () => {
  const repo = Repo.of(LAMP);
  const tasks = [1, 2].map((number) => `.flow/tasks/fn-1-lamp.${number}.md`);
  for (const task of tasks) repo.edit(task, '## Evidence', '## Proof');
  expect(repo.run(['validate', '--spec', 'fn-1']).stdout.split('\n').slice(0, 4)).toEqual([
    expect.stringMatching(/^error: This task has no "## Evidence"/),
    ...tasks.map((task) => `  ${task}`),
    'Not valid.',
  ]);
});
