import * as z from 'zod';
import { parseJsonRecord } from '../../formats/json';
import { PROGRAMS, type Backend, type BUILT_IN } from './backend';

/** The agent's own words. What its tools printed is never in them. */
export interface Answer {
  readonly text: string;
  readonly session?: string;
  readonly model?: string;
}

export interface AgentInvocation {
  readonly backend: Backend;
  /** `write` leaves it to the agent's own permissions, and `all` lifts them. */
  readonly access: 'read' | 'write' | 'all';
  readonly root: string;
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

/** How each CLI is asked. A reader has no leave to write, where the CLI has a switch for that. */
export const ADAPTERS: Record<
  (typeof BUILT_IN)[number],
  (call: AgentInvocation) => Promise<Answer>
> = {
  async codex({ backend: { model, effort }, access, prompt, run, fail }) {
    const args = [
      'exec',
      ...flag('--model', model),
      '-c',
      `model_reasoning_effort="${effort}"`,
      ...{
        read: ['-c', 'project_doc_max_bytes=0', '--sandbox', 'read-only'],
        write: ['--sandbox', 'workspace-write'],
        all: ['--sandbox', 'danger-full-access'],
      }[access],
      '--skip-git-repo-check',
      '--json',
      '-',
    ];
    const schema = z.object({
      type: z.string(),
      thread_id: z.string().optional(),
      item: z.object({ type: z.string(), text: z.string().optional() }).optional(),
      error: z.object({ message: z.string() }).optional(),
    });
    const events = (await run(PROGRAMS.codex, args, prompt))
      .split('\n')
      .flatMap((line) => parseJsonRecord(line, schema).value ?? []);
    const failed = events.find(({ type }) => type === 'turn.failed');
    if (failed) fail(failed.error?.message ?? 'its turn failed');
    const messages = events.flatMap(({ type, item }) =>
      type === 'item.completed' && item?.type === 'agent_message' ? [item.text ?? ''] : [],
    );
    return {
      text: messages.join('\n\n'),
      session: events.find(({ type }) => type === 'thread.started')?.thread_id,
    };
  },

  async claude(call) {
    // The prompt goes first: `--tools` would swallow it.
    const args = [
      '-p',
      call.argument(),
      '--output-format',
      'json',
      ...flag('--model', call.backend.model),
      ...{
        read: ['--permission-mode', 'dontAsk', '--tools', 'Read,Grep,Glob'],
        write: [],
        all: ['--dangerously-skip-permissions'],
      }[call.access],
    ];
    return readResult(await call.run(PROGRAMS.claude, args), call);
  },

  async copilot({ backend: { model, effort }, access, root, argument, run }) {
    const session = crypto.randomUUID();
    const args = [
      ...[
        '-p',
        argument(),
        `--session-id=${session}`,
        '--output-format',
        'text',
        '-s',
        '--no-ask-user',
      ],
      ...{
        read: [
          '--allow-all-tools',
          '--deny-tool=write',
          '--deny-tool=shell',
          '--no-custom-instructions',
        ],
        write: [],
        all: ['--allow-all-tools'],
      }[access],
      ...['--add-dir', root, '--disable-builtin-mcps', '--log-level', 'error', '--no-auto-update'],
      ...flag('--model', model),
      ...flag('--effort', model?.startsWith('claude-') ? undefined : effort),
    ];
    return { text: await run(PROGRAMS.copilot, args), session };
  },

  async cursor(call) {
    return readResult(
      await call.run(PROGRAMS.cursor, [
        '-p',
        '--output-format',
        'json',
        '--trust',
        ...{ read: ['--mode', 'ask'], write: [], all: ['--force'] }[call.access],
        ...flag('--model', call.backend.model),
        call.argument(),
      ]),
      call,
    );
  },

  async rp({ access, root, argument, run, fail }) {
    if (access !== 'read') fail('it can only review, and cannot be used as a worker');
    const ask = (...args: string[]) => run(PROGRAMS.rp, args);
    const windowSchema = z.object({
      windowID: z.union([z.number(), z.string()]),
      rootFolderPaths: z.array(z.string()).default([]),
    });
    const listing = (await ask('--raw-json', '-e', 'windows')).trim();
    const windows =
      parseJsonRecord(
        listing.startsWith('[') ? `{"windows": ${listing}}` : listing,
        z.object({ windows: z.array(windowSchema) }),
      ).value?.windows ?? [];
    const id =
      windows.find(({ rootFolderPaths }) => rootFolderPaths.includes(root))?.windowID ??
      fail(`no RepoPrompt window has ${root} open`);
    const reply = await ask(
      '-w',
      String(id),
      '--raw-json',
      '-e',
      `call context_builder ${JSON.stringify({ instructions: argument(), response_type: 'review' })}`,
    );
    const chat = z.object({ response: z.string().optional(), chat_id: z.string().optional() });
    const { review, ...top } =
      parseJsonRecord(reply, chat.extend({ review: chat.optional() })).value ?? {};
    const { response, chat_id }: z.infer<typeof chat> = review ?? top;
    return { text: response ?? '', session: chat_id };
  },
};

const flag = (name: string, value: string | undefined) => (value ? [name, value] : []);

/** The one JSON object that Claude Code and Cursor print. It can report an error with exit code 0. */
function readResult(stdout: string, { fail }: AgentInvocation): Answer {
  const schema = z.object({
    result: z.string().default(''),
    session_id: z.string().optional(),
    is_error: z.boolean().optional(),
    modelUsage: z.record(z.string(), z.unknown()).optional(),
  });
  const { result, session_id, is_error, modelUsage } =
    parseJsonRecord(stdout, schema).value ?? fail('it printed no JSON result');
  if (is_error) fail(result || 'it reported an error');
  const [model, ...others] = Object.keys(modelUsage ?? {});
  return { text: result, session: session_id, model: others.length === 0 ? model : undefined };
}
