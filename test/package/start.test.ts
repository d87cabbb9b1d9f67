import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CLI, Repo } from '../support/repo';

test('no cache runs old code after an edit of the same length', () => {
  const copy = new Repo();
  fs.cpSync(path.dirname(CLI), copy.root, { recursive: true });
  const help = () =>
    execFileSync(process.execPath, [copy.path('cli.js'), '--help'], {
      encoding: 'utf8',
      env: { ...process.env, TMPDIR: copy.root },
    });
  expect(help()).toContain('print the result as JSON');
  copy.edit('commands.js', 'print the result as JSON', 'PRINT THE RESULT AS JSON');
  expect(help()).toContain('PRINT THE RESULT AS JSON');
});
