import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { CLI, PACKAGE } from './repo';
import { scripts } from '../../package.json';

/** Runs vsce with the flags of `npm run package`. */
export function vsce(...args: string[]): string {
  return execFileSync(process.execPath, ['node_modules/@vscode/vsce/vsce', ...args], {
    cwd: PACKAGE,
    encoding: 'utf8',
    stdio: 'pipe',
  });
}

/** Packs the current build, once for all test files, and returns the file. */
export function packExtension(): string {
  const file = path.join(PACKAGE, 'test-results', 'specrill.vsix');
  const modified = (each: string) => fs.statSync(each, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const inputs = [CLI, path.join(PACKAGE, 'package.json')];
  if (inputs.every((input) => modified(input) < modified(file))) return file;
  // Another worker may be packing or installing it.
  const own = `${file}.${process.pid}`;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  vsce('package', ...(scripts.package.match(/--[\w-]+/g) ?? []), '--out', own);
  fs.renameSync(own, file);
  return file;
}
