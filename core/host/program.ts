import type { ChildProcess } from 'node:child_process';
import { codeOf } from '../base/errors';
import { withWatchdog } from './watchdog';

export interface Launch {
  /** An argument list, or a line for the shell if it is a command that the user configured. */
  readonly command: readonly string[] | string;
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Standard input is closed after it, since some agents wait for that. */
  readonly input?: string;
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
  /** Gets output as it comes. Only its end is then kept, and there is no limit. */
  readonly onOutput?: (text: string) => void;
  readonly onStart?: ((pid: number) => void) | undefined;
}

export interface Ended {
  readonly how: 'exit' | 'missing' | 'timeout' | 'cancelled' | 'overflow';
  /** Null if a signal ended it. */
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** In characters, for each stream. */
export const MAX_OUTPUT = 16_000_000;
const KEPT_OUTPUT = 1_000_000;
const GRACE_MS = 2000;

/** Runs a program in a process group of its own. However it ends, or we do, the whole group ends too. */
export async function runProgram({
  command,
  cwd,
  env,
  input = '',
  timeoutMs,
  signal,
  onOutput,
  onStart,
}: Launch): Promise<Ended> {
  // cross-spawn finds `.cmd` shims, but on Windows it takes a shell's exit code 1 for a missing program.
  const { spawn } =
    typeof command === 'string'
      ? process.getBuiltinModule('node:child_process')
      : (await import('cross-spawn')).default;
  if (signal?.aborted) return { how: 'cancelled', code: null, stdout: '', stderr: '' };
  const [program = '', ...args] = [command].flat();
  const child = withWatchdog(() =>
    spawn(program, args, {
      cwd,
      // The editor sets it for us. Passed on, it would turn a project's own Electron into plain Node.
      env: { ...env, ELECTRON_RUN_AS_NODE: undefined },
      shell: typeof command === 'string',
      detached: process.platform !== 'win32',
      windowsHide: true,
    }),
  );

  let how: Ended['how'] = 'exit';
  const timers: NodeJS.Timeout[] = [];
  const stop = (why: Ended['how']) => {
    if (how !== 'exit') return;
    how = why;
    endGroup(child, 'SIGTERM');
    timers.push(setTimeout(() => endGroup(child, 'SIGKILL'), GRACE_MS));
  };
  const cancel = () => stop('cancelled');
  signal?.addEventListener('abort', cancel);
  if (timeoutMs) timers.push(setTimeout(() => stop('timeout'), timeoutMs));

  // If a listener throws, say on a full disk, the program must not run on with nobody watching.
  const failures: unknown[] = [];
  const tell = (listen: () => void) => {
    try {
      listen();
    } catch (error) {
      failures.push(error);
      cancel();
    }
  };
  const { pid } = child;
  if (pid !== undefined) tell(() => onStart?.(pid));

  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (text: string) => {
      if (failures.length === 0) tell(() => onOutput?.(text));
      if (output[name].length <= (onOutput ? KEPT_OUTPUT : MAX_OUTPUT)) output[name] += text;
      else if (onOutput) output[name] = output[name].slice(-KEPT_OUTPUT / 2) + text;
      else stop('overflow');
    });
  }
  child.stdin?.on('error', () => undefined).end(input);
  child.on('exit', () => {
    endGroup(child, 'SIGKILL');
    // A child that left the group may hold the pipes open for ever.
    timers.push(
      setTimeout(
        () => [child.stdout, child.stderr].forEach((stream) => stream?.destroy()),
        GRACE_MS,
      ),
    );
  });

  try {
    const code = await new Promise<number | null>((resolve, reject) =>
      child.on('close', resolve).on('error', reject),
    );
    if (failures.length > 0) throw failures[0];
    return { how, code, ...output };
  } catch (error) {
    if (codeOf(error) === 'ENOENT' && failures.length === 0)
      return { how: 'missing', code: null, ...output };
    throw error;
  } finally {
    timers.forEach(clearTimeout);
    signal?.removeEventListener('abort', cancel);
  }
}

function endGroup(child: ChildProcess, signal: NodeJS.Signals): void {
  if (child.pid === undefined) return;
  try {
    if (process.platform !== 'win32') process.kill(-child.pid, signal);
    else if (child.exitCode === null)
      process
        .getBuiltinModule('node:child_process')
        .execFileSync('taskkill', ['/pid', String(child.pid), '/t', '/f'], {
          stdio: 'ignore',
          windowsHide: true,
        });
  } catch {
    // It has ended already.
  }
}
