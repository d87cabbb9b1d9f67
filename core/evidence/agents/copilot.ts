import * as z from 'zod';
import { parseJsonRecord } from '../../formats/json';
import { PROGRAMS } from './backend';
import { describeCall, flag, WORKER_TOOLS, type AgentInvocation, type Answer } from './invocation';

const eventSchema = z.object({
  type: z.string(),
  data: z.object({
    content: z.string().optional(),
    parentToolCallId: z.string().nullish(),
    toolCallId: z.string().optional(),
    toolName: z.string().optional(),
    arguments: z.record(z.string(), z.unknown()).optional().catch(undefined),
    error: z.object({ code: z.string().optional() }).optional(),
  }),
});

export async function askCopilot(call: AgentInvocation): Promise<Answer> {
  const { backend, access, root, argument, run } = call;
  const { model, effort, namesEffort } = backend;
  const session = crypto.randomUUID();
  // Not the gates: its rules name a program, and to allow `node` or `npm` is to allow anything.
  const allowed = ['write', ...WORKER_TOOLS.map((tool) => `specrill(${tool})`)];
  const args = [
    ...['-p', argument(), `--session-id=${session}`, '-s', '--no-ask-user'],
    // Only its events tell of a denial.
    ...['--output-format', access === 'write' ? 'json' : 'text'],
    ...{
      read: [
        '--allow-all-tools',
        // Without this it keeps the tools of every MCP server.
        '--available-tools=view,grep,rg,glob',
        '--deny-tool=write',
        '--deny-tool=shell',
        '--no-custom-instructions',
      ],
      write: allowed.map((rule) => `--allow-tool=${rule}`),
      all: ['--allow-all-tools'],
    }[access],
    ...['--add-dir', root, '--disable-builtin-mcps', '--log-level', 'error', '--no-auto-update'],
    ...flag('--model', model),
    ...flag('--effort', !namesEffort && model?.startsWith('claude-') ? undefined : effort),
  ];
  const stdout = await run(PROGRAMS.copilot, args);
  return { session, ...(access === 'write' ? readEvents(stdout, root) : { text: stdout }) };
}

function readEvents(stdout: string, root: string): Answer {
  const events = stdout
    .split('\n')
    .flatMap((line) => parseJsonRecord(line, eventSchema).value ?? []);
  const all = (kind: string) => events.flatMap(({ type, data }) => (type === kind ? data : []));
  const refused = all('tool.execution_complete').flatMap(({ error, toolCallId }) =>
    error?.code === 'denied' ? toolCallId : [],
  );
  return {
    text: all('assistant.message')
      .flatMap(({ content, parentToolCallId }) => (content && !parentToolCallId ? content : []))
      .join('\n\n'),
    denied: all('tool.execution_start')
      .filter(({ toolCallId }) => refused.includes(toolCallId))
      .map((each) => describeCall(each.toolName ?? 'a tool', each.arguments, root)),
  };
}
