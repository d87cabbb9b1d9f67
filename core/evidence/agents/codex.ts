import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { parseJsonRecord } from '../../formats/json';
import { PROGRAMS } from './backend';
import { describeCall, flag, WORKER_TOOLS, type AgentInvocation, type Answer } from './invocation';

const failure = z.object({ message: z.string() }).nullish();
const itemSchema = z.object({
  type: z.string(),
  text: z.string().optional(),
  status: z.string().optional(),
  command: z.string().optional(),
  aggregated_output: z.string().optional(),
  exit_code: z.number().nullish(),
  tool: z.string().optional(),
  changes: z.array(z.object({ path: z.string() })).optional(),
  error: failure,
});
const eventSchema = z.object({
  type: z.string(),
  thread_id: z.string().optional(),
  item: itemSchema.optional(),
  error: failure,
});

export async function askCodex(call: AgentInvocation): Promise<Answer> {
  const { backend, access, prompt, run, fail } = call;
  const args = [
    'exec',
    ...flag('--model', backend.model),
    ...['-c', `model_reasoning_effort="${backend.effort}"`],
    ...serverSettings(call).flatMap((setting) => ['-c', `mcp_servers.specrill.${setting}`]),
    ...{
      read: ['-c', 'project_doc_max_bytes=0', '--sandbox', 'read-only'],
      write: ['--sandbox', 'workspace-write'],
      all: ['--sandbox', 'danger-full-access'],
    }[access],
    ...['--skip-git-repo-check', '--json', '-'],
  ];
  const events = (await run(PROGRAMS.codex, args, prompt))
    .split('\n')
    .flatMap((line) => parseJsonRecord(line, eventSchema).value ?? []);
  const failed = events.find(({ type }) => type === 'turn.failed');
  if (failed) fail(failed.error?.message ?? 'its turn failed');
  const items = events.flatMap(({ type, item }) => (type === 'item.completed' && item) || []);
  return {
    text: items
      .flatMap(({ type, text = '' }) => (type === 'agent_message' ? [text] : []))
      .join('\n\n'),
    session: events.find(({ type }) => type === 'thread.started')?.thread_id,
    denied: items.flatMap((item) => deniedIn(item, call.root)),
  };
}

/**
 * MCP servers run outside Codex's sandbox. So a reader gets none of ours, and a worker needs it:
 * the sandbox makes `.git` read-only, and our records and locks are there.
 */
function serverSettings({ access, env }: AgentInvocation): string[] {
  const cli = path.join(__dirname, 'cli.js');
  // Codex rejects a server with no command, even one that is off.
  const command = `command=${JSON.stringify(process.execPath)}`;
  if (access === 'read' || !fs.existsSync(cli)) return [command, 'enabled=false'];
  // Codex passes on only the variables that are named. These say whose turn it is.
  const names = Object.keys(env).filter((name) => /^(?:FLOW|SPECRILL|GIT|XDG)_/.test(name));
  return [
    command,
    `args=${JSON.stringify([cli, 'mcp'])}`,
    `env_vars=${JSON.stringify(names)}`,
    ...(process.versions.electron ? ['env.ELECTRON_RUN_AS_NODE="1"'] : []),
    // Otherwise it waits a second for the server, and then starts without it.
    'required=true',
    'startup_timeout_sec=60',
    'enabled=true',
    'default_tools_approval_mode="approve"',
    ...(access === 'write' ? [`enabled_tools=${JSON.stringify(WORKER_TOOLS)}`] : []),
  ];
}

/** Codex has no list of denials. What its sandbox stops shows as a command that failed. */
function deniedIn(item: z.infer<typeof itemSchema>, root: string): string[] {
  const isRefused =
    item.status === 'declined' ||
    (item.type === 'file_change' && item.status === 'failed') ||
    /approval/i.test(item.error?.message ?? '') ||
    (Boolean(item.exit_code) &&
      /read-only file system|file system is read-only|operation not permitted/i.test(
        item.aggregated_output ?? '',
      ));
  if (!isRefused) return [];
  return (
    item.changes?.map((change) => describeCall('apply_patch', change, root)) ?? [
      item.tool ?? item.command?.replace(/^\S*sh -l?c (['"]?)(.*)\1$/s, '$2') ?? item.type,
    ]
  );
}
