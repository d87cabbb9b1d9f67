import { expect, it } from 'vitest';
import { dispatch } from '../../core/dispatch';
import type { Input } from '../../core/operations/contracts';
import { Repo } from '../support/repo';
import { testedShop } from './proving';
import { finish, shallowClone, shop, source, SPEC, taskFile } from './shop';

const callerIn = ({ root }: Repo) => ({ cwd: root, env: {}, trusted: true });
const impact = (repo: Repo, input: Input<'impact'> = {}) =>
  dispatch('impact', input, callerIn(repo));
const ids = async (repo: Repo, input?: Input<'impact'>) =>
  (await impact(repo, input)).criteria.map(({ id, files }) => [id, ...files].join(' '));

/** Two tasks that flowctl finished, each in a squash of its own. */
function built(): Repo {
  const repo = shop();
  finish(repo, 1).write('src/save.js', source('save')).write('test/save.test.js', 'x').commit();
  finish(repo, 2).write('src/[id]/pay.js', source('pay')).commit();
  return repo;
}

it('lists the criteria of a closed spec, with the tests to run', () => {
  const repo = built().edit('.flow/specs/fn-1-cart.json', '"open"', '"done"');
  repo.write('test/pay.test.js', "\ntest('fn-1 R2 refuses');\n");
  expect(repo.must('impact', 'src').criteria).toMatchObject([
    { spec: 'fn-1-cart', id: 'R1', files: ['src/save.js'], tests: [{ file: 'test/save.test.js' }] },
    { id: 'R2', closed: true, tests: [{ file: 'test/pay.test.js', line: 2 }] },
  ]);
  expect(repo.run(['impact', 'src/save.js', 'src/old.js']).stdout).toBe(
    [
      'fn-1-cart (closed)',
      '  R1  The cart survives a reload.',
      '      files: src/save.js',
      '      tests: test/save.test.js',
      '',
      'Tests to run:',
      '  test/save.test.js',
      '',
      '1 criterion at risk.',
      'No task is known for src/old.js.',
      '',
    ].join('\n'),
  );
});

it('takes globs and literal brackets, puts a citation first, and leaves out a retired criterion', async () => {
  const repo = built().write('src/sum.js', '// fn-1 R3\n');
  expect(await ids(repo, { paths: ['src/s*.js'] })).toEqual(['R3 src/sum.js', 'R1 src/save.js']);
  expect(await ids(repo, { paths: ['src/[id]'] })).toEqual(['R2 src/[id]/pay.js']);
  repo.edit(SPEC, '**R1:** The cart survives a reload.', '~~**R1:** The cart survives a reload.~~');
  expect(await ids(repo, { paths: ['src/save.js'] })).toEqual([]);
});

it("takes a branch's changes, renamed, deleted or uncommitted, and not those of its base", async () => {
  const repo = built();
  expect(await impact(repo)).toMatchObject({ changed: [], criteria: [] });
  repo.git('checkout', '-qb', 'change');
  repo.git('mv', 'src/save.js', 'src/store.js');
  repo.commit();
  repo.git('checkout', '-q', 'main');
  repo.edit('src/[id]/pay.js', '= 1', '= 0').commit();
  repo.git('checkout', '-q', 'change');
  expect(await ids(repo, { base: 'main' })).toEqual(['R1 src/store.js']);
  repo.git('rebase', '-q', 'main');
  repo.remove('src/[id]/pay.js');
  expect(await ids(repo)).toEqual(['R1 src/store.js', 'R2 src/[id]/pay.js']);
  expect(await ids(repo, { base: 'main', paths: ['src/store.js'] })).toEqual(['R1 src/store.js']);
  await expect(impact(repo, { base: '--none' })).rejects.toThrow('Cannot find the commit');
});

it('names the tests that a run has bound, and ties their files to the criterion', async () => {
  const repo = testedShop();
  repo.must('prove');
  repo.write('test/cart.test.mjs', '');
  const { criteria } = await impact(repo, { paths: ['test'] });
  expect(criteria[0]).toMatchObject({
    id: 'R1',
    tie: 'direct',
    tests: [{ file: 'test/cart.test.mjs', line: 5, name: 'fn-1:R1 cart works' }],
  });
});

it('says what a shallow clone hides', async () => {
  const clone = shallowClone(built(), 2);
  expect(await ids(clone, { paths: ['src'] })).toEqual(['R2 src/[id]/pay.js']);
  expect(clone.run(['impact', 'src/save.js']).stdout).toContain('git fetch --unshallow');
});

it('ranks, and counts what it leaves out, where many specs share a file or a commit', async () => {
  const numbers = Array.from({ length: 24 }, (_, index) => index + 1);
  const repo = Repo.of(
    numbers
      .map(
        (n) =>
          `=== specs/fn-${n}.md\n## Acceptance Criteria\n- **R1:** It works.\n=== tasks/fn-${n}.1.md\n---\nsatisfies: [R1]\n---\n`,
      )
      .join(''),
  );
  repo.write('own.js', '').commit(`Import ${numbers.map((n) => `fn-${n}.1`).join(' ')}`);
  for (const n of numbers.slice(0, 12)) repo.write('CHANGELOG.md', `${n}`).commit(`fn-${n}.1`);
  repo.write('own.js', 'own').commit('fn-5.1');

  expect(await impact(repo, { paths: ['CHANGELOG.md'] })).toMatchObject({
    criteria: [],
    omitted: 12,
    crowded: [{ file: 'CHANGELOG.md', specs: 12 }],
  });
  const { criteria, omitted } = await impact(repo, { paths: ['own.js'] });
  expect([criteria[0], criteria.length, omitted]).toMatchObject([
    { spec: 'fn-5', tie: 'task' },
    20,
    4,
  ]);
  expect((await impact(repo, { paths: ['own.js'], all: true })).criteria).toHaveLength(24);
  expect((await dispatch('why', { file: 'own.js' }, callerIn(repo))).omitted).toBe(14);
});

it("names in a task's anchor the other criteria that its paths touch", async () => {
  const repo = built();
  const atRisk = async () =>
    (await dispatch('anchor', { task: 'fn-1.3' }, callerIn(repo))).sections.find(
      ({ name }) => name === 'criteria_at_risk',
    );
  expect(await atRisk()).toBeUndefined();
  expect(repo.has('.git/specrill/cache/commits.json')).toBe(false);
  repo.edit(taskFile(3), '## Description\nTBD', '## Description\n**Touches:** [src/s*.js]');
  const { output } = (await atRisk()) ?? {};
  repo.write('src/sum.js', '// fn-1 R3\n');
  expect(output).toContain('- fn-1-cart R1: The cart survives a reload. (src/save.js)');
  expect((await atRisk())?.output).toBe(output);
  expect(output).not.toContain('R2');
});
