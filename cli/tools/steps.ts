import { dispatch } from '../../core/dispatch';
import type { OperationName } from '../../core/operations/contracts';
import type { Caller } from '../../core/session/session';
import type { Step } from '../../core/steps/step';
import { TOOLS } from '../mcp-tools';

/** How an agent takes a step: make the `edit`, if any, then call `tool` with `arguments` and whatever it `needs`. */
export interface ToolCall {
  /** Null for a person's step, and for one that only the `command` can take, such as the pilot's QA. */
  readonly tool: string | null;
  readonly arguments?: Readonly<Record<string, unknown>>;
  readonly needs?: readonly string[];
}

/** The step that follows a tool's result. */
export async function stepAfter(
  operation: OperationName,
  input: object,
  result: object,
  caller: Caller,
) {
  const { step } = await dispatch('next', { spec: findSpec(operation, input, result) }, caller);
  return withTool(step);
}

export const withTool = (step: Step): Step & ToolCall => ({ ...step, ...toolFor(step) });

function toolFor({ who, name, spec, task, command, call }: Step): ToolCall {
  if (who === 'person') return { tool: null };
  if (call.kind === 'git') return callOf('step.git', { name, ...(spec && { spec }) }, []);
  // In a live run, `call` only opens it again, as an editor does. The command is the run's own next move.
  const [, verb, action] = /^specrill run (\w+) \S+ --action (\S+)/.exec(command) ?? [];
  if (verb) return callOf(`run.${verb}`, { task, action }, verb === 'check' ? ['command'] : []);
  const asked = call.asks.map(({ key }) => key);
  return callOf(call.operation, call.input, asked);
}

function callOf(
  operation: string,
  input: Readonly<Record<string, unknown>>,
  asked: readonly string[],
): ToolCall {
  const [tool, found] =
    Object.entries(TOOLS).find(([, each]) => each.operation === operation) ?? [];
  if (!tool || !found || [...Object.keys(input), ...asked].some((key) => !(key in found.input)))
    return { tool: null };
  const needs = Object.entries(found.input)
    .filter(([key, schema]) => asked.includes(key) || !schema.safeParse(input[key]).success)
    .map(([key]) => key);
  return { tool, arguments: input, needs };
}

/** The tools that do what the commands quoted in a refusal do. */
export function toolsNamedIn(advice: string): string[] {
  const operations = [...advice.matchAll(/"specrill ([a-z-]+)(?: ([a-z-]+))?/g)].flatMap(
    ([, first = '', second = '']) => [first, `${first}.${second}`, `task.${first}`],
  );
  return Object.keys(TOOLS).filter((name) => operations.includes(TOOLS[name]?.operation ?? ''));
}

/** The spec that a call was about, so that its step is not one of another spec. */
function findSpec(operation: OperationName, input: object, result: object): string | undefined {
  const fields: Record<string, unknown> = { ...result, ...input };
  // A task in a list has an id whose spec cannot be told from its dots.
  if (typeof fields.spec === 'string') return fields.spec;
  // Elsewhere `id` is that of a topic or a question.
  const hasId = operation === 'spec.create' || operation === 'review';
  const id = hasId ? fields.id : (fields.spec ?? fields.task);
  return typeof id === 'string' ? id.replace(/\.\d+$/, '') : undefined;
}
