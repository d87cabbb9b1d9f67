import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE } from '../support/repo';

const vitest = (...args: string[]) =>
  execFileSync(process.execPath, ['node_modules/vitest/vitest.mjs', ...args], {
    cwd: PACKAGE,
    encoding: 'utf8',
  });

test('every test file is in exactly one project', () => {
  const listed = JSON.parse(vitest('list', '--filesOnly', '--json')) as { file: string }[];
  const files = ['core', 'cli', 'server', 'client', 'scripts', 'test'].flatMap((folder) =>
    fs
      .readdirSync(path.join(PACKAGE, folder), { recursive: true, encoding: 'utf8' })
      .filter((file) => /\.test\.\w+$/.test(file))
      .map((file) => path.join(PACKAGE, folder, file)),
  );
  expect(listed.map(({ file }) => file).sort()).toEqual(files.sort());
});

test('a run without the corpus ends by naming the suites that it skipped', () => {
  expect(vitest('run', 'test/corpus/scanner.test.ts')).toMatch(
    /Set SPECRILL_CORPUS to run them\.\n {2}test\/corpus\/scanner\.test\.ts: .+\n0 passed, 0 failed, \d+ skipped\n$/,
  );
});
