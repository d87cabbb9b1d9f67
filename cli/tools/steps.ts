import { isRecord } from '../../core/base/collections';
import { dispatch } from '../../core/dispatch';
import type { RunReport } from '../../core/runs/report';
import type { Caller } from '../../core/session/session';
import type { Step } from '../../core/steps/step';
import { TOOLS } from '../mcp-tools';

/** How an agent takes a step: make the `edit`, if any, then call `tool` with `arguments` and whatever it `needs`. */
export interface ToolCall {
  /** Null for a person's step. */
  readonly tool: string | null;
  readonly arguments?: Readonly<Record<string, unknown>>;
  readonly needs?: readonly string[];
}

/** The step that follows a tool's result. While a run is live, that is the run's own. */
export async function stepAfter(result: object, input: object, caller: Caller) {
  if (isRunReport(result) && result.next) return stepOfRun(result, result.next);
  const { step } = await dispatch('next', { spec: findSpec(input) ?? findSpec(result) }, caller);
  return withTool(step);
}

export function withTool(step: Step): Step & ToolCall {
  const { who, name, spec, call } = step;
  if (who === 'person') return { ...step, tool: null };
  return {
    ...step,
    ...(call.kind === 'git'
      ? callOf('step.git', { name, ...(spec && { spec }) }, [])
      : callOf(
          call.operation,
          call.input,
          call.asks.map(({ key }) => key),
        )),
  };
}

function stepOfRun({ task, action }: RunReport, next: NonNullable<RunReport['next']>) {
  const { who, why, command } = next;
  const verb = command.split(' ')[2] ?? '';
  return {
    name: who === 'agent' ? 'work' : 'decide',
    who,
    command,
    reason: why,
    spec: specOf(task),
    task,
    ...(who === 'agent'
      ? callOf(`run.${verb}`, { task, action }, verb === 'check' ? ['command'] : [])
      : { tool: null }),
  };
}

function callOf(
  operation: string,
  input: Readonly<Record<string, unknown>>,
  asked: readonly string[],
): ToolCall {
  const [tool, found] =
    Object.entries(TOOLS).find(([, each]) => each.operation === operation) ?? [];
  if (!tool || !found) return { tool: null };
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

const isRunReport = (result: object): result is RunReport =>
  'stage' in result && 'action' in result && 'next' in result;

const specOf = (id: string) => id.replace(/\.\d+$/, '');

/** The spec that a call was about, so that its step is not one of another spec. */
function findSpec(value: object): string | undefined {
  const id = isRecord(value) ? (value.spec ?? value.task) : undefined;
  return typeof id === 'string' ? specOf(id) : undefined;
}
