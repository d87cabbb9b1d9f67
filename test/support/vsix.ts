import { execFileSync } from 'node:child_process';
import path from 'node:path';

const PACKAGE = path.resolve(__dirname, '../..');

export function vsce(...args: string[]): string {
  return execFileSync(process.execPath, ['node_modules/@vscode/vsce/vsce', ...args], {
    cwd: PACKAGE,
    encoding: 'utf8',
    stdio: 'pipe',
  });
}

/** Packs the current build into the file, as `npm run package` does. */
export function packExtension(file: string, env = process.env): void {
  execFileSync(process.execPath, ['scripts/package.mjs', '--out', file], {
    cwd: PACKAGE,
    env,
    stdio: 'pipe',
  });
}
