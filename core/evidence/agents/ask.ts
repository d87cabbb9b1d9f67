import fs from 'node:fs';
import path from 'node:path';
import { Refusal, UsageError } from '../../base/errors';
import { excerpt } from '../../base/prose';
import { makeFolder, staysInside } from '../../host/files';
import { runProgram, type Ended } from '../../host/program';
import type { Environment } from '../../workspace/layout';
import { ADAPTERS } from './adapters';
import type { Backend } from './backend';
import type { Answer } from './invocation';

/** A reader answers, and a worker also changes files. */
export type Role = 'reader' | 'worker';

export interface AskOptions {
  readonly role?: Role;
  /** For a worker: lifts the agent's own permission prompts. */
  readonly skipPermissions?: boolean | undefined;
  /** For a worker: commands that it may run without being asked. */
  readonly gates?: readonly string[];
  readonly onStart?: (pid: number) => void;
  readonly root: string;
  readonly env: Environment;
  readonly signal?: AbortSignal;
}

/** The agent gave no usable answer. */
export class AgentFailure extends UsageError {
  constructor(
    readonly kind: Exclude<Ended['how'], 'cancelled'> | 'garbage',
    message: string,
  ) {
    super(message);
  }
}

/** cursor-agent takes 30,000 characters. */
const MAX_ARGUMENT = 24_000;
const TIMEOUTS = {
  reader: { variable: 'FLOW_REVIEW_EXEC_TIMEOUT', seconds: 1800 },
  worker: { variable: 'WORKER_TIMEOUT', seconds: 3600 },
};

/** Puts one prompt to an agent and waits for its answer. Every agent is started through here. */
export async function askAgent(
  backend: Backend,
  prompt: string,
  { root, env, signal, role = 'reader', skipPermissions, gates = [], onStart }: AskOptions,
): Promise<Answer> {
  const limit = TIMEOUTS[role];
  const seconds = Number(env[limit.variable]) > 0 ? Number(env[limit.variable]) : limit.seconds;
  const promptFile = path.join(root, '.flow', 'tmp', `prompt-${crypto.randomUUID()}.md`);

  function argument(): string {
    // On Windows an agent may be a `.cmd` shim, whose command line ends at the first line break.
    const fits = prompt.length <= MAX_ARGUMENT && !prompt.includes('\0');
    if (fits && process.platform !== 'win32') return prompt;
    if (!staysInside(root, promptFile))
      throw new Refusal(
        'path-outside',
        '.flow/tmp points outside the project.',
        'Replace the symbolic link with a real folder.',
      );
    makeFolder(path.dirname(promptFile));
    fs.writeFileSync(promptFile, prompt);
    return `Your instructions are in ${promptFile}. Read the whole file, then follow them.`;
  }

  async function start(
    [command, ...fallbacks]: readonly (string | readonly string[])[],
    input?: string,
  ): Promise<string> {
    const ended = await runProgram({
      command: command ?? [],
      cwd: root,
      env,
      input,
      signal,
      onStart,
      timeoutMs: Math.min(seconds * 1000, 2 ** 31 - 1),
    });
    if (ended.how === 'missing' && fallbacks.length > 0) return start(fallbacks, input);
    if (ended.how === 'exit' && ended.code === 0) return ended.stdout;
    if (ended.how === 'cancelled')
      throw new Refusal('cancelled', `${backend.name} was stopped.`, 'Nothing was recorded.');
    const reasons = {
      missing: `${[command].flat()[0] ?? ''} is not on the PATH`,
      timeout: `it timed out after ${seconds} seconds`,
      overflow: 'it printed over 16 million characters',
      exit: `it ${ended.code === null ? 'was killed' : `exited with ${ended.code}`}: ${excerpt((ended.stderr.trim() || ended.stdout.trim()).slice(-300), 300) || 'no message'}`,
    };
    throw new AgentFailure(ended.how, `${backend.name} failed: ${reasons[ended.how]}.`);
  }

  try {
    if (backend.command) return { text: await start([backend.command], prompt) };
    return await ADAPTERS[backend.name as keyof typeof ADAPTERS]({
      backend,
      access: role === 'reader' ? 'read' : skipPermissions ? 'all' : 'write',
      root,
      env,
      gates,
      prompt,
      argument,
      run: (programs, args, input) =>
        start(
          programs.map((program) => [program, ...args]),
          input,
        ),
      fail(reason) {
        throw new AgentFailure('garbage', `${backend.name} failed: ${excerpt(reason, 300)}.`);
      },
    });
  } finally {
    fs.rmSync(promptFile, { force: true });
  }
}
