import fs from 'node:fs';
import path from 'node:path';
import type { Output } from '../../core/dispatch';
import type { Caller } from '../../core/session/session';
import { outside, scratch } from '../support/isolate';
import { Repo } from '../support/repo';
import { findProgram } from '../support/sandbox';

export type Files = Readonly<Record<string, string | object>>;

const tools = scratch();
for (const name of ['npm', 'make']) {
  const program = findProgram(name, outside.PATH);
  if (program) fs.symlinkSync(program, path.join(tools, name));
}

export const hasMake = fs.existsSync(path.join(tools, 'make'));
export const env = { ...process.env, PATH: `${tools}${path.delimiter}${process.env.PATH ?? ''}` };
export const callerIn = (cwd: string): Caller => ({ cwd, env, trusted: true });

/** A folder with no neighbours. An object is written as JSON. */
export const folderOf = (files: Files, root = path.join(scratch(), 'project')): Repo =>
  new Repo(root).writeAll(
    Object.entries(files).map(([file, content]) => [
      file,
      typeof content === 'string' ? content : JSON.stringify(content),
    ]),
  );

export function repoOf(files: Files, root?: string): Repo {
  const repo = folderOf({ '.gitignore': 'dist/\n', ...files }, root);
  repo.git('init', '-q');
  repo.commit();
  return repo;
}

export function prime(repo: Repo, ...args: string[]) {
  const { code, stdout } = repo.run(['prime', ...args, '--json'], { env });
  const report = JSON.parse(stdout) as Output<'prime'>;
  return { ...report, code, statuses: report.gates.map(({ status }) => status) };
}

/** Leaves a trace in an ignored folder. */
export const BUILD =
  "fs = require('fs'); fs.mkdirSync('dist', { recursive: true }); fs.writeFileSync('dist/built', '');";

/** A library whose test leaves a file behind if it is ever run. */
export const library = (
  scripts: Readonly<Record<string, string>> = {},
  more: object = {},
): Files => ({
  'package.json': {
    name: 'lamp',
    exports: './index.js',
    scripts: { build: 'node build.js', test: 'node --test', ...scripts },
    ...more,
  },
  'build.js': BUILD,
  'index.js': 'exports.on = true;\n',
  'lamp.test.js':
    "require('node:test')('is on', () => require('fs').writeFileSync('suite-ran', ''));\n",
});
