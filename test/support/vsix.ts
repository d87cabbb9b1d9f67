import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { scripts } from '../../package.json';

export function vsce(...args: string[]): string {
  return execFileSync(process.execPath, ['node_modules/@vscode/vsce/vsce', ...args], {
    cwd: path.resolve(__dirname, '../..'),
    encoding: 'utf8',
    stdio: 'pipe',
  });
}

/** Packs the current build into the file, with the flags of `npm run package`. */
export function packExtension(file: string): void {
  vsce('package', ...(scripts.package.match(/--[\w-]+/g) ?? []), '--out', file);
}
