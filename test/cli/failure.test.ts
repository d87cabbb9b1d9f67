import { expect, test } from 'vitest';
import { LAMP } from '../support/lamp';
import { Repo } from '../support/repo';

test.for([
  { args: ['--json', 'show', 'fn-9'] },
  { args: ['show', 'fn-9', '--json'] },
  { args: ['show', '--json'] },
  { args: ['show', 'fn-1', '--unknown', '--json'] },
  { args: ['unknown', '--json'] },
  // The title is missing here. A value that is an option's name needs the "=" form.
  { args: ['task', 'create', '--spec', 'fn-1', '--title', '--json'] },
])('a failure is JSON when that is asked for: $args', ({ args }) => {
  const { code, stdout } = Repo.of(LAMP).run(args);
  expect(code).not.toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ success: false });
});

test.for([
  { args: ['show', '--', '--json'] },
  { args: ['run', 'check', '--', 'npm', 'ls', '--json'] },
  { args: ['task', 'create', '--spec', 'fn-9', '--title=--json'] },
])('a failure is text when --json is only a value: $args', ({ args }) => {
  const { code, stdout, stderr } = Repo.of(LAMP).run(args);
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
  expect(stderr).toMatch(/^specrill: /);
});

test.for([
  { args: ['check'], code: 2 },
  { args: ['coverage'], code: 2 },
  { args: ['gate', 'check', '--gate', 'unit', '--command', 'true'], code: 2 },
  { args: ['spec', 'create', '--title', 'check'], code: 1 },
  { args: ['show', 'coverage'], code: 1 },
])('without a project, $args exits $code', ({ args, code }) => {
  const exit = Repo.of().run([...args, '--json']);
  expect(JSON.parse(exit.stdout)).toMatchObject({ code: 'no-project' });
  expect(exit.code).toBe(code);
});
