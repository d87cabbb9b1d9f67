import * as z from 'zod';
import { parseJsonRecord } from '../../formats/json';
import { PROGRAMS } from './backend';
import { describeCall, flag, WORKER_TOOLS, type AgentInvocation, type Answer } from './invocation';

export async function askClaude(call: AgentInvocation): Promise<Answer> {
  const { model, effort, namesEffort } = call.backend;
  const allowed = [
    ...WORKER_TOOLS.map((tool) => `mcp__specrill__${tool}`),
    // Other characters have meanings in a rule.
    ...call.gates.filter((gate) => /^[\w ./:=@+-]+$/.test(gate)).map((gate) => `Bash(${gate})`),
  ];
  // The prompt goes first: a list of tools would swallow it.
  const args = [
    ...['-p', call.argument()],
    // `--tools` limits only the built-in tools.
    ...(call.access === 'read' ? ['--strict-mcp-config'] : []),
    ...['--output-format', 'json'],
    ...flag('--model', model),
    ...flag('--effort', namesEffort ? effort : undefined),
    ...{
      read: ['--permission-mode', 'dontAsk', '--tools', 'Read,Grep,Glob'],
      write: ['--permission-mode', 'acceptEdits', '--allowedTools', ...allowed],
      all: ['--dangerously-skip-permissions'],
    }[call.access],
  ];
  return readResult(await call.run(PROGRAMS.claude, args), call);
}

const resultSchema = z.object({
  result: z.string().default(''),
  session_id: z.string().optional(),
  is_error: z.boolean().optional(),
  modelUsage: z.record(z.string(), z.unknown()).optional(),
  permission_denials: z
    .array(
      z.object({ tool_name: z.string(), tool_input: z.record(z.string(), z.unknown()).optional() }),
    )
    .catch([]),
});

/** The JSON result that Claude Code and Cursor print. It can report an error with exit code 0. */
export function readResult(stdout: string, { root, fail }: AgentInvocation): Answer {
  const { result, session_id, is_error, modelUsage, permission_denials } =
    findResult(stdout) ?? fail('it printed no JSON result');
  if (is_error) fail(result || 'it reported an error');
  const [model, ...others] = Object.keys(modelUsage ?? {});
  return {
    text: result,
    session: session_id,
    model: others.length === 0 ? model : undefined,
    denied: permission_denials.map((each) => describeCall(each.tool_name, each.tool_input, root)),
  };
}

/** With its `verbose` setting, Claude Code prints a list of all events. */
function findResult(stdout: string) {
  if (!stdout.trimStart().startsWith('[')) return parseJsonRecord(stdout, resultSchema).value;
  const schema = z.object({ events: z.array(z.looseObject({ type: z.unknown().optional() })) });
  const events = parseJsonRecord(`{"events": ${stdout}}`, schema).value?.events;
  return resultSchema.safeParse(events?.findLast(({ type }) => type === 'result')).data;
}
