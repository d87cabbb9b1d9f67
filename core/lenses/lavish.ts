import { once } from 'node:events';
import path from 'node:path';
import type { Session } from '../session/session';

/** False when Lavish is not on the PATH, or when no person is there to use it. */
export async function openInLavish(
  { env, layout, dryRun }: Session,
  file: string,
): Promise<boolean> {
  const isUnattended = ['FLOW_AUTONOMOUS', 'FLOW_RALPH', 'SPECRILL_AGENT'].some(
    (name) => env[name] && env[name] !== '0',
  );
  if (isUnattended || dryRun) return false;
  const { default: spawn } = await import('cross-spawn');
  // Not `runProgram`, which would end the server and the browser that Lavish leaves running.
  const child = spawn('lavish-axi', [path.resolve(layout.root, file)], {
    cwd: layout.root,
    env,
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  });
  child.on('error', () => undefined).unref();
  return once(child, 'spawn').then(
    () => true,
    () => false,
  );
}
