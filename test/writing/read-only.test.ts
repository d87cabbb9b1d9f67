import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { once } from '../../core/base/memo';
import { EditorClient } from '../support/editor-client';
import { FROZEN_LAMP, INSERTION, SPEC } from '../support/lamp';
import { CLI, Repo, type Exit } from '../support/repo';

const AS_NOBODY = ['--require', path.join(__dirname, 'as-nobody.cjs')];
const NOBODY = 65534;
const JOURNAL = '.git/specrill/journal.json';

/** Root in a container that has one user cannot become another. */
const isPossible = spawnSync(process.execPath, [...AS_NOBODY, '-e', '0']).status === 0;

/** The checkout may lie where only its owner can read. */
const copyOfCli = once(() => {
  const copy = new Repo();
  for (const name of ['cli.js', 'commands.js'])
    copy.write(name, fs.readFileSync(path.join(path.dirname(CLI), name)));
  handOver(copy);
  fs.chmodSync(path.dirname(copy.root), 0o711);
  return copy.path('cli.js');
});

const everythingIn = (folder: string) => [
  folder,
  ...fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((file) => path.join(folder, file)),
];

function handOver({ root }: Repo): void {
  if (process.getuid?.() !== 0) return;
  for (const file of everythingIn(root)) fs.chownSync(file, NOBODY, NOBODY);
}

/** Takes the right to write from a folder and those below it. Returns what gives it back. */
function seal(repo: Repo, folder: string): () => void {
  handOver(repo);
  const folders = everythingIn(repo.path(folder)).filter((each) => fs.statSync(each).isDirectory());
  const setMode = (mode: number) => folders.forEach((each) => fs.chmodSync(each, mode));
  setMode(0o555);
  onTestFinished(() => setMode(0o755));
  return () => setMode(0o755);
}

function run(repo: Repo, args: readonly string[], env: NodeJS.ProcessEnv = {}): Exit {
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [...AS_NOBODY, copyOfCli(), ...args],
    { cwd: repo.root, env: { ...process.env, HOME: repo.root, ...env }, encoding: 'utf8' },
  );
  return { code: status, stdout, stderr };
}

const DENIED = {
  code: 2,
  stderr: expect.stringMatching(
    /^specrill: .*cannot be written: permission is denied.*\n$/,
  ) as string,
};

test.skipIf(!isPossible).for(['.flow', '.git'])(
  'with %s read-only, reading works, and a change is refused for good',
  (folder) => {
    const repo = Repo.of(FROZEN_LAMP).edit(SPEC, ...INSERTION);
    const before = repo.files();
    const unseal = seal(repo, folder);
    expect(run(repo, ['check'])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('rid-renumbered') as string,
    });
    for (const args of [
      ['spec', 'add-criterion', 'fn-1', 'It is red.'],
      ['done', 'fn-1.1', '--force'],
      ['check', '--fix'],
    ])
      expect(run(repo, args)).toMatchObject(DENIED);
    unseal();
    expect(run(repo, ['list'])).toMatchObject({ code: 0, stderr: '' });
    expect(repo.files()).toEqual(before);
  },
);

test.skipIf(!isPossible)('an interrupted change that cannot be finished stops no reading', () => {
  const repo = Repo.of(FROZEN_LAMP);
  const writes = [{ path: 'finished', before: null, after: '' }];
  repo.write(JOURNAL, JSON.stringify({ version: 1, root: repo.root, writes }));
  const unseal = seal(repo, '.git');
  expect(run(repo, ['list'])).toMatchObject({ code: 0, stderr: '' });
  unseal();
  run(repo, ['list']);
  expect([repo.has('finished'), repo.has(JOURNAL)]).toEqual([true, false]);
});

test.skipIf(!isPossible)('setup adds no hook if it cannot install what the hook runs', () => {
  const repo = Repo.of(FROZEN_LAMP).write('data/other', '');
  const before = repo.files();
  seal(repo, 'data');
  expect(run(repo, ['setup', 'cursor'], { XDG_DATA_HOME: repo.path('data') })).toMatchObject(
    DENIED,
  );
  expect(repo.files()).toEqual(before);
});

test('the server checks a project whose journal it cannot read', async () => {
  const repo = Repo.of(FROZEN_LAMP)
    .edit(SPEC, ...INSERTION)
    .write(JOURNAL, '{"version": 2}');
  const client = await EditorClient.start(repo);
  await expect
    .poll(() => client.diagnostics(SPEC).map(({ code }) => code))
    .toContain('rid-renumbered');
});
