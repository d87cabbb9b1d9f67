import type * as z from 'zod';
import { messageOf, Refusal, UsageError } from '../base/errors';
import { excerpt } from '../base/prose';
import { openGit } from './git';
import { runProgram, type Ended, type Launch } from './program';

/** A program that we rely on is missing, refused, or did not answer. The work itself is not at fault. */
export class ToolFailure extends UsageError {}

/** Programs that write or reach the network, run with the user's whole environment. */
export interface Tools {
  /** Resolves on any exit code. */
  attempt(command: readonly string[], more?: Partial<Launch>): Promise<Ended>;
  /** The trimmed output of a command that must succeed. */
  run(command: readonly string[], more?: Partial<Launch>): Promise<string>;
  /** Resolves on any exit code. `env` adds to the environment. */
  tryGit(args: readonly string[], env?: Launch['env'], input?: string): Promise<Ended>;
  git(...args: string[]): Promise<string>;
  gh(...args: string[]): Promise<string>;
  ghJson<T>(schema: z.ZodType<T>, ...args: string[]): Promise<T>;
}

const TIMEOUT_SECONDS = 300;

export function openTools(cwd: string, env: Launch['env'], signal?: AbortSignal): Tools {
  // Nobody is there to answer a prompt, and forced colours would corrupt JSON.
  const quiet = {
    ...env,
    GIT_TERMINAL_PROMPT: '0',
    GH_PROMPT_DISABLED: '1',
    GH_FORCE_TTY: undefined,
    CLICOLOR_FORCE: undefined,
  };

  async function attempt(command: readonly string[], more: Partial<Launch> = {}): Promise<Ended> {
    const launch = { command, cwd, signal, timeoutMs: TIMEOUT_SECONDS * 1000, ...more };
    const ended = await runProgram({ ...launch, env: { ...quiet, ...more.env } });
    if (ended.how === 'exit') return ended;
    if (ended.how === 'cancelled') throw stopped(command);
    const reasons = {
      missing: `${command[0] ?? ''} is not on the PATH.`,
      timeout: `${nameOf(command)} timed out after ${launch.timeoutMs / 1000} seconds.`,
      overflow: `${nameOf(command)} exceeded the output limit.`,
    };
    throw new ToolFailure(reasons[ended.how]);
  }

  async function tryGit(
    args: readonly string[],
    more?: Launch['env'],
    input?: string,
  ): Promise<Ended> {
    const defined = Object.entries({ ...quiet, ELECTRON_RUN_AS_NODE: undefined, ...more }).filter(
      ([, value]) => value !== undefined,
    );
    const git = openGit(cwd, {
      env: Object.fromEntries(defined),
      signal,
      timeoutMs: TIMEOUT_SECONDS * 1000,
    });
    try {
      const { code, stdout, stderr } = await git.run(args, input);
      return { how: 'exit', code, stdout: stdout.toString(), stderr };
    } catch (error) {
      throw signal?.aborted
        ? stopped(['git', ...args])
        : new ToolFailure(`${nameOf(['git', ...args])} failed: ${messageOf(error)}.`);
    }
  }

  const run = async (command: readonly string[], more?: Partial<Launch>) =>
    outputOf(command, await attempt(command, more));

  return {
    attempt,
    run,
    tryGit,
    git: async (...args) => outputOf(['git', ...args], await tryGit(args)),
    gh: (...args) => run(['gh', ...args]),
    async ghJson(schema, ...args) {
      const text = await run(['gh', ...args]);
      try {
        return schema.parse(JSON.parse(text));
      } catch {
        throw new ToolFailure(
          `${nameOf(['gh', ...args])} returned unexpected output: ${excerpt(text)}`,
        );
      }
    },
  };
}

const stopped = (command: readonly string[]) =>
  new Refusal('cancelled', `${nameOf(command)} was stopped.`, 'Run it again.');

/** What a command printed, trimmed. Throws if it failed. */
export function outputOf(command: readonly string[], ended: Ended): string {
  if (ended.code !== 0) throw failureOf(command, ended);
  return ended.stdout.trim();
}

const nameOf = (command: readonly string[]) =>
  command.slice(0, command[0] === 'gh' ? 3 : 2).join(' ');

export const failureOf = (
  command: readonly string[],
  { stdout, stderr, code }: Ended,
): ToolFailure =>
  new ToolFailure(
    `${nameOf(command)} failed: ${excerpt(stderr.trim() || stdout.trim(), 400) || `exit ${code ?? 'by a signal'}`}`,
  );
