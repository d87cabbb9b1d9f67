import path from 'node:path';
import { expect, test } from 'vitest';
import { dispatch } from '../../core/dispatch';
import { levelOf } from '../../core/prime/maturity';
import { sizeBand } from '../../core/prime/size';
import { scratch } from '../support/isolate';
import { PACKAGE } from '../support/repo';
import { callerIn, folderOf, library, repoOf, type Files } from './folders';

const classify = (root: string) => dispatch('prime.classify', {}, callerIn(root));

test('this repository is a Node CLI and plugin, and its plan neither tests nor starts it', async () => {
  expect(await classify(PACKAGE)).toMatchObject({
    topology: { monorepo: { value: false } },
    stacks: { value: ['node'] },
    shapes: { value: ['cli', 'plugin'] },
  });
  const { commands } = await dispatch('prime.plan', {}, callerIn(PACKAGE));
  expect(commands.filter(({ step }) => step !== 'quoted').map(({ command }) => command)).toEqual([
    'npm run build',
    'node_modules/.bin/vitest list --filesOnly',
    'node dist/cli.js --help',
  ]);
});

test.for<[string, string, Files, string[]]>([
  [
    'python',
    'web-service',
    { 'requirements.txt': 'Flask==3\n', 'app.py': 'x = 1\n', 'tests/test_a.py': '' },
    ['compileall', 'pytest --collect-only'],
  ],
  [
    'go',
    'cli',
    { 'go.mod': 'require github.com/spf13/cobra v1\n', 'main.go': '', 'a_test.go': '' },
    ['go build', 'go test -list', '--help'],
  ],
  [
    'rust',
    'library',
    { 'Cargo.toml': '[package]\n[dev-dependencies]\naxum = "1"\n', 'src/lib.rs': '#[test]\n' },
    ['cargo build --offline', '--list'],
  ],
  [
    'maven',
    'web-service',
    { 'pom.xml': 'spring-boot-starter-web', 'src/test/A.java': '' },
    ['-o compile', 'test-compile'],
  ],
  ['gradle', 'library', { 'build.gradle': '', 'src/test/A.java': '' }, ['assemble', 'testClasses']],
  ['make', 'cli', { Makefile: 'lamp: main.c\n\tcc main.c\n', 'main.c': '' }, ['make lamp']],
])('%s is known by its manifest, outside git too', async ([stack, shape, files, expected]) => {
  const { root } = folderOf(files);
  expect(await classify(root)).toMatchObject({
    stacks: { value: [stack] },
    shapes: { value: [shape] },
    lifecycle: { confidence: 'medium' },
  });
  const { commands, skipped } = await dispatch('prime.plan', {}, callerIn(root));
  const planned = [...commands, ...skipped].map(({ command }) => command).filter(Boolean);
  expect(planned).toEqual(expected.map((part): unknown => expect.stringContaining(part)));
});

test('a workspace that builds and tests from the top does so once', async () => {
  const { root } = folderOf({
    'package.json': { workspaces: ['*'], scripts: { build: 'tsc -b', test: 'node --test' } },
    'a/package.json': {},
    'a/a.test.js': "require('node:test');",
    'b/package.json': {},
  });
  const { commands } = await dispatch('prime.plan', {}, callerIn(root));
  expect(commands.map(({ step, folder }) => `${step} ${folder}`)).toEqual(['build .', 'tests .']);
});

test('a young repository is hybrid once it has a tag, and brownfield at 25 commits', async () => {
  const repo = folderOf(library());
  const lifecycle = async () => (await classify(repo.root)).lifecycle;
  repo.git('init', '-q');
  expect(await lifecycle()).toMatchObject({ value: 'greenfield', confidence: 'high' });
  repo.commit();
  repo.git('tag', 'v1');
  expect((await lifecycle()).value).toBe('hybrid');
  for (let count = 1; count < 25; count++) repo.commit();
  expect((await lifecycle()).value).toBe('brownfield');
});

test('copies, vendored code and fixtures count for nothing', async () => {
  const { root } = repoOf({
    'a.py': 'a\nb\n',
    'copy.py': 'a\nb\n',
    'vendor/go.mod': '',
    'test/fixtures/b.py': 'c\n',
  });
  const { size, stacks } = await classify(root);
  expect(size.evidence[0]).toMatch(/^2 lines/);
  expect(stacks.value).toEqual([]);
});

test('a large folder is sampled, and says so', async () => {
  const files = Array.from({ length: 2100 }, (_, index): [string, string] => [
    `${index}.js`,
    `${index}\n`.repeat(50),
  ]);
  const { size } = await classify(folderOf(Object.fromEntries(files)).root);
  expect(size).toMatchObject({ value: 'medium', confidence: 'medium' });
  expect(size.evidence[0]).toMatch(/^about 105,000 lines/);
});

test('scope and constellation follow the folders around it', async () => {
  const parent = scratch();
  const api = repoOf({ 'src/a.js': '' }, path.join(parent, 'shop-api'));
  api.git('worktree', 'add', '-q', '../shop-branch');
  expect((await classify(api.root)).topology.constellation.value).toBe(false);
  repoOf({}, path.join(parent, 'shop-web'));
  expect((await classify(api.root)).topology.constellation.evidence).toEqual([
    'the prefix "shop" is shared with shop-web',
  ]);
  expect((await classify(api.path('src'))).scope.value).toBe('workspace-member');
  expect((await classify(parent)).scope.value).toBe('constellation-home-base');
});

test('size bands and maturity levels change at their limits', () => {
  expect([99_999, 100_000, 400_001, 2_000_001].map((lines) => sizeBand(lines, 1))).toEqual([
    'small',
    'medium',
    'large',
    'huge',
  ]);
  expect(sizeBand(1, 20_001)).toBe('huge');
  const rates = [[29], [30], [100, 39], [60, 40], [80, 60], [100, 79], [90, 80]];
  expect(rates.map((each) => levelOf(each).level)).toEqual([1, 2, 2, 3, 4, 4, 5]);
});
