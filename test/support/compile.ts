import { execFileSync } from 'node:child_process';
import { COMPILED } from './sandbox';

/** Compiles the bundles once for the whole run. */
export function setup(): void {
  execFileSync(process.execPath, [COMPILED]);
}
