import { execFileSync } from 'node:child_process';
import path from 'node:path';
import type { TestProject } from 'vitest/node';
import { findIsolation } from './namespace';

declare module 'vitest' {
  interface ProvidedContext {
    /** The folder of the real CLIs, and what isolates them. */
    hosts: { bin: string; isolation: string[] } | undefined;
  }
}

export default function install(project: TestProject): void {
  const isolation = findIsolation(process.env);
  if (!isolation) {
    console.log(
      'The real agent hosts are skipped: "unshare -n" and "ip" cannot make a network namespace here.',
    );
    return;
  }
  const script = path.resolve(__dirname, '../../scripts/fetch-hosts.mjs');
  const bin = execFileSync(process.execPath, [script], { encoding: 'utf8' }).trim();
  project.provide('hosts', { bin, isolation });
}
