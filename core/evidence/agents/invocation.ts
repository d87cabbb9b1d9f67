import type { Environment } from '../../workspace/layout';
import type { Backend } from './backend';

/** The agent's own words. What its tools printed is never in them. */
export interface Answer {
  readonly text: string;
  readonly session?: string;
  readonly model?: string;
  /** Each tool call that its host refused, such as `Write src/a.js`. */
  readonly denied?: readonly string[];
}

export interface AgentInvocation {
  readonly backend: Backend;
  /** `write` allows edits and `WORKER_TOOLS`, beside the agent's own permissions. `all` lifts them. */
  readonly access: 'read' | 'write' | 'all';
  readonly root: string;
  readonly env: Environment;
  /** The commands that the loop will run on a worker's code in any case. */
  readonly gates: readonly string[];
  readonly prompt: string;
  /** The prompt, or a pointer to a file with it if it is too long for a command line. */
  readonly argument: () => string;
  /** Runs the first of the programs that exists, and returns what it printed. Throws if it fails. */
  readonly run: (
    programs: readonly string[],
    args: readonly string[],
    input?: string,
  ) => Promise<string>;
  readonly fail: (reason: string) => never;
}

/** Our MCP tools that a worker may call unasked. None runs a command, which would escape its host's sandbox. */
export const WORKER_TOOLS = [
  'anchor',
  'run_status',
  'check',
  'coverage',
  'search',
  'why',
  'impact',
  'route_knowledge',
  'ask_question',
  'block_task',
];

export const flag = (name: string, value: string | undefined): string[] =>
  value ? [name, value] : [];

/** A tool, and the file or command that it was called for. */
export function describeCall(
  tool: string,
  input: Readonly<Record<string, unknown>> | undefined,
  root: string,
): string {
  const subject = [input?.file_path, input?.notebook_path, input?.path, input?.command].find(
    (each) => typeof each === 'string',
  );
  return subject ? `${tool} ${subject.replace(`${root}/`, '')}` : tool;
}
