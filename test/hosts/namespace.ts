import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { findProgram } from '../support/sandbox';

/** What to put before a command so that loopback is its only network. Undefined where that cannot be done. */
export function findIsolation(env: NodeJS.ProcessEnv): string[] | undefined {
  const find = (name: string) =>
    findProgram(name, [env.PATH, '/usr/sbin', '/sbin'].join(path.delimiter));
  const [unshare, ip] = [find('unshare'), find('ip')];
  if (!unshare || !ip) return undefined;
  const flags = process.getuid?.() === 0 ? ['-n'] : ['-n', '--map-root-user'];
  const args = [...flags, '/bin/sh', '-c', '"$0" link set lo up && exec "$@"', ip];
  const { status } = spawnSync(unshare, [...args, '/bin/sh', '-c', ':']);
  return status === 0 ? [unshare, ...args] : undefined;
}
