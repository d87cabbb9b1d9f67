import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { messageOf } from '../../core/base/errors';
import { isAlive } from '../../core/host/alive';
import { runProgram } from '../../core/host/program';
import type { Input, OperationName } from '../../core/operations/contracts';
import { dispatch } from '../../core/dispatch';
import { withStore } from '../../core/store/store';
import { layoutOf } from '../../core/workspace/layout';
import { depending, FROZEN_LAMP, INSERTION, LAMP, SPEC, stateFile, TASK_1 } from '../support/lamp';
import { CLI, Repo } from '../support/repo';

afterEach(() => void vi.restoreAllMocks());

const JOURNAL = '.git/specrill/journal.json';

const operate = <Name extends OperationName>(repo: Repo, name: Name, input: Input<Name>) =>
  dispatch(name, input, { cwd: repo.root, env: process.env, trusted: true });

const failureOf = (work: Promise<unknown>) => work.then(() => undefined, messageOf);

/** Of the calls to these functions, counted together, those that `fails` picks throw. */
function breakDisk(
  code: string,
  names: readonly ('mkdirSync' | 'writeFileSync' | 'appendFileSync' | 'fsyncSync' | 'renameSync')[],
  fails: (call: number) => boolean,
): void {
  let calls = 0;
  for (const name of names) {
    const real = fs[name] as (...args: unknown[]) => undefined;
    vi.spyOn(fs, name).mockImplementation((...args: unknown[]) => {
      if (fails(++calls)) {
        // As Node does, a recursive `mkdir` hides the cause.
        const shown = name === 'mkdirSync' && args[1] ? 'ENOENT' : code;
        throw Object.assign(new Error(shown), { code: shown });
      }
      return real(...args);
    });
  }
}

const lamp = () =>
  Repo.of(FROZEN_LAMP + depending('fn-2-fan', ['fn-1-lamp']))
    .write(stateFile(1), '{"status": "in_progress"}')
    .edit(SPEC, ...INSERTION);

test.for<[OperationName, Input<OperationName>]>([
  ['spec.add-criterion', { spec: 'fn-1', text: 'It is red.' }],
  ['config.set', { key: 'a', value: '1' }],
  ['task.done', { task: 'fn-1.1', summary: 'Wired.' }],
  ['spec.set-title', { spec: 'fn-1', title: 'Light' }],
  ['check', { fix: true }],
])('%s on a disk that fills at any step changes nothing, then or later', async ([name, input]) => {
  const repo = lamp();
  const before = repo.files();
  let refusals = 0;
  for (; ; refusals++) {
    breakDisk('ENOSPC', ['mkdirSync', 'writeFileSync', 'fsyncSync'], (call) => call > refusals);
    const failure = await failureOf(operate(repo, name, input));
    expect(await operate(repo, 'list', {})).toMatchObject({ spec_count: 2 });
    vi.restoreAllMocks();
    if (failure === undefined) break;
    expect(failure).toMatch(/\/\S+ cannot be written: the disk is full\. Free some space/);
    await operate(repo, 'list', {});
    expect(repo.files()).toEqual(before);
    expect([JOURNAL, '.flow/.locks/config.d'].filter((file) => repo.has(file))).toEqual([]);
  }
  expect(refusals).toBeGreaterThan(3);
  expect(repo.files()).not.toEqual(before);
});

test('a write that the system cuts short is no success, and leaves the file whole', () => {
  const repo = Repo.of(LAMP).edit(SPEC, '## Acc', `${'Words.\n'.repeat(3000)}## Acc`);
  const before = repo.files();
  const { status, stderr } = spawnSync(
    'sh',
    ['-c', 'ulimit -f 8; exec node "$0" spec add-criterion fn-1 Red', CLI],
    { cwd: repo.root, encoding: 'utf8' },
  );
  expect(repo.files()).toEqual(before);
  expect(status).toBe(2);
  expect(stderr).toMatch(/^specrill: Nothing was changed.*limit on file size.*\n$/);
});

test('a rename that fails is undone, and if undoing fails too, the message says what will happen', async () => {
  const repo = lamp();
  const before = repo.files();
  const retitle = () =>
    failureOf(operate(repo, 'spec.set-title', { spec: 'fn-1', title: 'Light' }));
  breakDisk('EBUSY', ['renameSync'], (call) => call === 4);
  expect(await retitle()).toMatch(/^Nothing was changed.*it is in use/);
  expect([repo.files(), repo.has(JOURNAL)]).toEqual([before, false]);

  vi.restoreAllMocks();
  breakDisk('EROFS', ['renameSync'], (call) => call >= 3);
  const failure = await failureOf(operate(repo, 'task.done', { task: 'fn-1.1', summary: 'On.' }));
  expect(failure).toMatch(/^The change is unfinished.*will finish it.*read-only/);
  expect(await operate(repo, 'list', {})).toMatchObject({ spec_count: 2 });
  vi.restoreAllMocks();
  expect(await operate(repo, 'show', { id: 'fn-1.1' })).toMatchObject({ status: 'done' });
  expect(repo.read(TASK_1)).toContain('On.');
});

test('check gives the same findings when it cannot keep its cache', async () => {
  const repo = lamp();
  breakDisk('ENOSPC', ['writeFileSync'], () => true);
  const { findings } = await operate(repo, 'check', {});
  vi.restoreAllMocks();
  expect(repo.has('.git/specrill/cache')).toBe(false);
  expect(findings.map(({ rule }) => rule)).toContain('rid-renumbered');
  expect((await operate(repo, 'check', {})).findings).toEqual(findings);
});

test.skipIf(!fs.existsSync('/dev/full'))('output to a full disk is one line of error', () => {
  const { status, stderr } = spawnSync('sh', ['-c', 'node "$0" list --json > /dev/full', CLI], {
    cwd: Repo.of(LAMP).root,
    encoding: 'utf8',
  });
  expect(status).toBe(2);
  expect(stderr).toMatch(/^specrill: .*the disk is full.*\n$/);
});

test.for(['writeFileSync', 'appendFileSync'] as const)(
  'a loop whose %s fails still ends with a verdict',
  async (name) => {
    const repo = Repo.of(LAMP);
    repo.commit();
    breakDisk('ENOSPC', [name], () => true);
    expect(await operate(repo, 'pilot', { loop: true })).toMatchObject({
      line: expect.stringMatching(/^PILOT_VERDICT=NEEDS_HUMAN.*the disk is full/) as string,
      exitCode: 2,
    });
    expect(repo.has('.git/specrill/loop/lease.json')).toBe(false);
  },
);

test.for(['onStart', 'onOutput'])('a program is stopped when its %s cannot write', async (name) => {
  let pid = 0;
  const failIn = (listener: string) => {
    if (listener === name) throw new Error('no space');
  };
  const running = runProgram({
    command: 'echo started; exec sleep 600',
    cwd: new Repo().root,
    env: process.env,
    onStart(started) {
      pid = started;
      failIn('onStart');
    },
    onOutput: () => failIn('onOutput'),
  });
  await expect(running).rejects.toThrow('no space');
  expect(isAlive(pid)).toBe(false);
});

test('a writer whose lock was broken while it slept plans again before it writes', async () => {
  const repo = Repo.of(LAMP);
  const lock = '.git/specrill/store.lock';
  let plans = 0;
  await withStore(layoutOf(repo.root, {}), (commit) => {
    if (++plans === 1) {
      // Another writer's, which has gone stale in its turn.
      fs.mkdirSync(repo.remove(lock).path(lock));
      fs.utimesSync(repo.path(lock), 0, 0);
    }
    commit([{ path: 'written', before: null, after: `by plan ${plans}` }]);
  });
  expect([repo.read('written'), repo.has(lock)]).toEqual(['by plan 2', false]);
});

test('a replaced file keeps its mode, and a link stays a link', async () => {
  const repo = Repo.of(LAMP);
  fs.renameSync(repo.path(SPEC), repo.path('lamp.md'));
  fs.symlinkSync('../../lamp.md', repo.path(SPEC));
  fs.chmodSync(repo.path('lamp.md'), 0o664);
  await operate(repo, 'spec.add-criterion', { spec: 'fn-1', text: 'It is red.' });
  expect(repo.read('lamp.md')).toContain('It is red.');
  expect(fs.statSync(repo.path('lamp.md')).mode & 0o777).toBe(0o664);
  expect(fs.lstatSync(repo.path(SPEC)).isSymbolicLink()).toBe(true);
});
