import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { openGit } from '../../core/host/git';
import type { SpecCoverage } from '../../core/operations/specs/coverage';
import { loadCitations } from '../../core/trace/citations/citation-index';
import { layoutOf } from '../../core/workspace/layout';
import { SPEC } from '../support/lamp';
import { Repo } from '../support/repo';

const LAMP = `
  === specs/fn-1-lamp.md
  ## Acceptance Criteria
  - **R1:** Lamp turns on.
  - **R2:** Lamp dims.
  === src/a.js
  // fn-1 R1`;

async function indexed(root: string): Promise<string[]> {
  const index = await loadCitations(layoutOf(root, {}), openGit(root));
  return [...index].flatMap(([file, all]) => all.map(({ first }) => `${file} ${first}`));
}

test('the index follows the work tree through edits, commits and checkouts', async () => {
  const repo = Repo.of(LAMP);
  const expectIndex = async (...expected: string[]) =>
    expect(await indexed(repo.root)).toEqual(expected);
  await expectIndex('src/a.js R1');
  repo
    .write('.gitignore', 'dist\n')
    .write('dist/a.js', 'fn-1 R9')
    .write('image.png', '\0 fn-1 R9')
    .write('inner/.flow/meta.json', '{}')
    .write('inner/lib/a.js', 'fn-1 R8')
    .write('.flow/notes.md', 'fn-1 R9');
  fs.symlinkSync('a.js', repo.path('src/link.js'));
  const first = repo.commit();
  await expectIndex('src/a.js R1');
  expect(await indexed(repo.path('inner'))).toEqual(['lib/a.js R8']);

  repo.edit('src/a.js', 'R1', 'R2').write('src/灯 b.py', 'fn_1_r1');
  await expectIndex('src/a.js R2', 'src/灯 b.py R1');
  repo.git('checkout', 'src/a.js');
  await expectIndex('src/a.js R1', 'src/灯 b.py R1');
  repo.git('mv', 'src/a.js', 'c.js');
  repo.commit();
  // Settled files are no longer read again for being fresh.
  await sleep(2100);
  await expectIndex('c.js R1', 'src/灯 b.py R1');
  repo.git('checkout', '-q', first);
  await expectIndex('src/a.js R1');
  repo.remove('src/a.js');
  await expectIndex();
});

test('a project with only a few loose files asks git once', async () => {
  const repo = Repo.of(LAMP).remove('src').write('NOTES.md', 'fn-1 R1');
  repo.commit();
  await sleep(2100);
  const git = openGit(repo.root);
  const asked = vi.spyOn(git, 'text');
  const load = async () => [...(await loadCitations(layoutOf(repo.root, {}), git)).keys()];
  expect([await load(), await load()]).toEqual([['NOTES.md'], ['NOTES.md']]);
  expect(asked).toHaveBeenCalledTimes(1);
  repo.write('TODO.md', 'fn-1 R2');
  expect(await load()).toEqual(['NOTES.md', 'TODO.md']);
});

test('check and coverage read source, with the cache too, and --fix leaves it', async () => {
  const repo = Repo.of(LAMP).write('src/b.js', '\n// fn-1 R1–R2, fn-1 R2\n');
  repo.commit();
  const { specs } = repo.json('coverage') as { specs: SpecCoverage[] };
  expect(specs[0]?.criteria.map(({ citations }) => citations)).toEqual([
    [
      { file: 'src/a.js', line: 1 },
      { file: 'src/b.js', line: 2 },
    ],
    [{ file: 'src/b.js', line: 2 }],
  ]);

  repo.edit(SPEC, 'R2', 'R3').remove('src/b.js');
  await sleep(2100);
  expect(repo.check().findings).toMatchObject([{ rule: 'rid-gap', fixable: true }]);
  repo.edit('src/a.js', 'R1', 'R3');
  expect(repo.check('--fix')).toMatchObject({
    fixed: [],
    findings: [{ rule: 'rid-gap', fixable: false }],
  });

  repo.edit(SPEC, 'R3', 'R2');
  expect(repo.check().findings).toMatchObject([
    { rule: 'citation-unknown', file: 'src/a.js', line: 1, column: 9 },
  ]);
  expect(repo.run(['check', '--format', 'github']).stdout).toContain('::warning file=src/a.js,');
});
