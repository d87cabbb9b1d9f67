import { messageOf, UsageError } from '../base/errors';

export interface GitResult {
  readonly code: number;
  readonly stdout: Buffer;
  readonly stderr: string;
}

export interface Git {
  /** Resolves on any exit code. Rejects only when git could not be run. */
  run(args: readonly string[], input?: string): Promise<GitResult>;
  /** The output of a command that must succeed. */
  bytes(args: readonly string[], input?: string): Promise<Buffer>;
  text(args: readonly string[], input?: string): Promise<string>;
}

export class GitError extends UsageError {}
export class GitMissing extends GitError {}

/** For commands that write or reach the network, which need the user's whole environment. */
export interface GitOptions {
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly signal: AbortSignal | undefined;
  /** The longest that git may stay silent. */
  readonly timeoutMs: number;
}

const TIMEOUT_MS = 60_000;

// simple-git drops every GIT_ variable unless told otherwise. These only say where config lives.
const INHERITED = ['GIT_CONFIG_GLOBAL', 'GIT_CONFIG_SYSTEM', 'GIT_CONFIG_NOSYSTEM'];

export function openGit(folder: string, options?: GitOptions): Git {
  async function run(args: readonly string[], input?: string): Promise<GitResult> {
    let result: GitResult | undefined;
    // Loaded on first use: many commands run no git.
    const { simpleGit } = await import('simple-git');
    try {
      const git = simpleGit({
        baseDir: folder,
        allowEnvironment: INHERITED,
        allowConfig: ['diff.autoRefreshIndex', 'core.quotePath'],
        timeout: { block: options?.timeoutMs ?? TIMEOUT_MS },
        ...(options && {
          abort: options.signal,
          allowEnvironment: Object.keys(options.env),
          allowConfig: ['*'],
          unsafe: { allowUnsafeConfigEnvCount: true },
        }),
        // By default the output is cut 50 ms after git exits, which a busy event loop can outlast.
        completion: { onClose: true, onExit: false },
        input: () => input,
        // The only place that sees the exit code: a silent failure would otherwise pass as success.
        errors(_error, { exitCode, stdOut, stdErr }) {
          result = {
            code: exitCode,
            stdout: Buffer.concat(stdOut),
            stderr: Buffer.concat(stdErr).toString(),
          };
          return undefined;
        },
      });
      if (options) git.env(options.env);
      // Or people and reviewers would get every letter outside ASCII as octal escapes.
      await git.raw(['--no-optional-locks', '-c', 'core.quotePath=false', ...args]);
    } catch (error) {
      // simple-git refuses some calls itself, as when the folder has gone.
      throw new GitError(`git could not be started: ${messageOf(error)}`);
    }
    if (!result || !Number.isInteger(result.code))
      throw new GitError('git was stopped before it finished');
    if (result.code < 0) throw new GitMissing('git is not on the PATH');
    return result;
  }

  async function bytes(args: readonly string[], input?: string): Promise<Buffer> {
    const { code, stdout, stderr } = await run(args, input);
    if (code === 0) return stdout;
    throw new GitError(
      `git ${args[0] ?? ''} failed: ${stderr.trim().split('\n')[0] || `exit ${code}`}`,
    );
  }

  return { run, bytes, text: async (args, input) => (await bytes(args, input)).toString() };
}

/** A handler for `catch`, where a result can do without git. Any other error is a bug, and is thrown on. */
export const ifGitFails =
  <T>(fallback: T) =>
  (error: unknown): T => {
    if (error instanceof GitError) return fallback;
    throw error;
  };
