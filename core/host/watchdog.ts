import type { ChildProcess } from 'node:child_process';

/** The first line names the group. A second says that it has ended; without one, we were killed. */
const SCRIPT = `read group || exit
read ended && exit
kill -s TERM -- "-$group" || exit
for tenth in 1 2 3 4 5 6 7 8 9 10; do sleep 0.1; kill -s 0 -- "-$group" || exit; done
kill -s KILL -- "-$group"`;

/**
 * Starts the leader of a process group, and ends that group if this process dies first. No handler
 * runs on SIGKILL, so a shell outside our own group waits for its pipe from us to close. On Windows,
 * Node's job object ends the child.
 */
export function withWatchdog(start: () => ChildProcess): ChildProcess {
  if (process.platform === 'win32') return start();
  const { stdin } = process
    .getBuiltinModule('node:child_process')
    .spawn('/bin/sh', ['-c', SCRIPT], {
      cwd: '/',
      env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? ''}` },
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    })
    .on('error', () => undefined);
  stdin.on('error', () => undefined);
  let child: ChildProcess | undefined;
  try {
    return (child = start());
  } finally {
    if (child?.pid === undefined) stdin.end();
    else {
      stdin.write(`${child.pid}\n`);
      child.on('close', () => stdin.end('\n'));
    }
  }
}
