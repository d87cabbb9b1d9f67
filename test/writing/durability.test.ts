import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { preloading } from '../support/isolate';
import { depending, LAMP, stateFile, TASK_1 } from '../support/lamp';
import { expectRefusal } from '../support/refusals';
import { Repo } from '../support/repo';
import { findProgram } from '../support/sandbox';

const timeless = (repo: Repo) =>
  JSON.stringify(Object.entries(repo.files()).sort()).replace(/\d{4}-[\d:T.-]+Z/g, '');

test.for([
  ['done', 'fn-1.1', '--summary', 'Wired.'],
  ['task', 'create', '--spec', 'fn-1', '--title', 'Paint'],
  ['spec', 'set-title', 'fn-1', '--title', 'Light'],
  ['checklist', 'archive', 'paint', '--force'],
])('%s %s, killed at any step, leaves the old state or the new', { timeout: 300_000 }, (args) => {
  const prepared = () =>
    Repo.of(LAMP + depending('fn-2-fan', ['fn-1-lamp']))
      .write('.task/todo.json', '[{"name": "paint"}]')
      .write('.task/active/paint/task.md', '# Paint')
      .write(stateFile(1), '{"status": "in_progress"}');
  const finished = prepared();
  const old = timeless(finished);
  finished.must(...args);

  const outcomes = new Set<string>();
  for (let step = 1; ; step++) {
    const repo = prepared();
    const { code } = repo.run(args, {
      env: {
        KILL_AT: String(step),
        NODE_OPTIONS: preloading(path.join(__dirname, 'kill-at.cjs')),
      },
    });
    if (code === 0) break;
    expect(code).toBeNull();
    // As if the few seconds had passed after which a dead process's lock is broken.
    fs.utimesSync(repo.path('.git/specrill/store.lock'), 0, 0);
    repo.must('list');
    outcomes.add(timeless(repo));
  }
  expect(outcomes).toEqual(new Set([old, timeless(finished)]));
});

test('a journal of a newer version is refused, not replayed', () => {
  expectRefusal(
    Repo.of(LAMP).write('.git/specrill/journal.json', '{"version": 2}'),
    ['start', 'fn-1.1'],
    'journal-unknown',
  );
});

test.skipIf(!findProgram('flock'))(
  "start waits for flowctl's lock, then sees what its holder wrote",
  async () => {
    const repo = Repo.of(LAMP).write('.git/flow-state/locks/fn-1-lamp.1.lock', '\0');
    const lock = repo.path('.git/flow-state/locks/fn-1-lamp.1.lock');
    const holder = spawn('flock', ['-x', lock, 'sh', '-c', 'echo held; read line']);
    await once(holder.stdout, 'data');

    const starting = repo.start(['start', 'fn-1.1']);
    // The kernel lists a blocked request with an arrow.
    const waiting = new RegExp(`-> FLOCK.*:${fs.statSync(lock).ino} `);
    await expect.poll(() => fs.readFileSync('/proc/locks', 'utf8')).toMatch(waiting);
    expect(repo.has(stateFile(1))).toBe(false);
    repo.write(stateFile(1), '{"status": "in_progress", "assignee": "flowctl"}');
    holder.stdin.end('\n');
    expect(await starting).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('held by flowctl') as string,
    });
    expect(repo.has(lock)).toBe(true);
  },
);

test("config set reclaims flowctl's directory lock from a dead holder, and waits for a living one", async () => {
  const repo = Repo.of(LAMP).write('.flow/.locks/config.d/stray', '');
  fs.utimesSync(repo.path('.flow/.locks/config.d'), 0, 0);
  repo.must('config', 'set', 'a', '1');
  expect(repo.has('.flow/.locks/config.d')).toBe(false);

  repo.write(
    '.flow/.locks/config.d/owner.json',
    JSON.stringify({ pid: process.pid, host: 'here', acquired_at: 0 }),
  );
  expect(await repo.start(['config', 'set', 'a', '2'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Another process holds') as string,
  });
});

test.skipIf(!findProgram('flock'))(
  "check --fix waits for flowctl's lock, and keeps what its holder wrote",
  async () => {
    const repo = Repo.of(LAMP)
      .edit(TASK_1, '[R1]', '[r1]')
      .write('.git/flow-state/locks/fn-1-lamp.1.lock', '');
    const lock = repo.path('.git/flow-state/locks/fn-1-lamp.1.lock');
    const holder = spawn('flock', ['-x', lock, 'sh', '-c', 'echo held; read line']);
    await once(holder.stdout, 'data');

    const fixing = repo.start(['check', '--fix']);
    const waiting = new RegExp(`-> FLOCK.*:${fs.statSync(lock).ino} `);
    await expect.poll(() => fs.readFileSync('/proc/locks', 'utf8')).toMatch(waiting);
    repo.edit(TASK_1, 'Wire the switch', 'Wire the dial');
    holder.stdin.end('\n');
    expect((await fixing).code).toBe(0);
    expect(repo.read(TASK_1)).toMatch(/\[R1\].*Wire the dial/s);
  },
);

test('check --fix --dry-run names the fixes and their files, and writes nothing', () => {
  const repo = Repo.of(LAMP).edit(TASK_1, '[R1]', '[r1]');
  const before = repo.files();
  expect(repo.check('--fix', '--dry-run')).toMatchObject({
    fixed: [{ rule: 'satisfies-malformed', file: TASK_1 }],
    would_write: [TASK_1],
  });
  expect(repo.run(['check', '--fix', '--dry-run'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('would fix satisfies-malformed') as string,
  });
  expect(repo.run(['check', '--dry-run']).code).toBe(2);
  expect(repo.files()).toEqual(before);
});
