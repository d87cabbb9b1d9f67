import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { LAMP, SPEC } from '../support/lamp';
import { CLI, Repo } from '../support/repo';

const inShell = ({ root }: Repo, args: string) =>
  spawnSync('/bin/bash', ['-c', `"$0" "$1" ${args} --json`, process.execPath, CLI], {
    cwd: root,
    encoding: 'utf8',
  }).stdout;

test('an option that takes a file reads a pipe to its end, up to the size limit', () => {
  const repo = Repo.of(LAMP);
  expect(inShell(repo, `next --specs-file <(echo '{"specs": ["fn-1"]}')`)).toContain('fn-1-lamp.1');
  inShell(repo, `spec set-plan fn-1 --file <(printf '%0200000d'; echo Вход)`);
  expect(repo.read(SPEC)).toBe(`${'0'.repeat(200_000)}Вход\n`);
  expect(inShell(repo, `spec set-plan fn-1 --file <(printf '%06000000d')`)).toContain(
    'is over 5 MB',
  );
  expect(inShell(repo, `spec set-plan fn-1 --file <(printf '\\xff')`)).toContain(
    'not saved as UTF-8',
  );
  repo.run(['spec', 'set-plan', 'fn-1', '--file', '/dev/stdin'], { input: 'x\n' });
  expect(repo.read(SPEC)).toBe('x\n');
});

test('a title in any script gives a readable id', () => {
  const repo = Repo.of(LAMP);
  expect(repo.must('spec', 'create', '--title', 'Вход в систему').id).toBe('fn-2-vkhod-v-sistemu');
  expect(repo.must('spec', 'set-title', 'fn-2', '--title', '登录').id).toBe('fn-2-deng-lu');
  const entry = repo.must(
    'memory',
    'add',
    '--track',
    'knowledge',
    '--category',
    'conventions',
    '--title',
    'Größe',
  );
  expect(entry.entry_id).toContain('/grosse-');
});

test('config set refuses a wrong value, and stores an unknown key', () => {
  const repo = Repo.of(LAMP);
  expect(repo.json('config', 'set', 'review.maxIterations', 'many')).toMatchObject({
    code: 'config-invalid',
  });
  repo.must('config', 'set', 'review.future', 'many');
  expect(JSON.parse(repo.read('.flow/config.json'))).toEqual({ review: { future: 'many' } });
});

test.for([undefined, 'tmp/\n'])(
  'no lock shows in git status when .flow/.gitignore is %j',
  (ignore) => {
    const repo = Repo.of(LAMP).write('.flow/.locks/config.d.reclaimer.lock', '');
    if (ignore) repo.write('.flow/.gitignore', ignore);
    repo.must('spec', 'create', '--title', 'Fan');
    repo.must('task', 'create', '--spec', 'fn-2', '--title', 'Blades');
    repo.must('config', 'set', 'a', '1');
    expect(repo.has('.flow/locks/native-fn-id-alloc.lock')).toBe(true);
    expect(repo.git('status', '--short', '--untracked-files=all')).not.toContain('locks');
  },
);
