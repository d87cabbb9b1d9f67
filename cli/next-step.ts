import type { Command } from 'commander';
import { Refusal } from '../core/base/errors';
import { dispatch } from '../core/dispatch';
import type { OperationName } from '../core/operations/contracts';
import { findAgentMarker } from '../core/session/guards';
import { isSpecId, parseTaskId } from '../core/specs/ids';
import type { Step } from '../core/steps/step';
import { caller, plain, wantsJson } from './output';
import { renderNextStep } from './render/next-step';

/** These change state, as does each command that takes `--dry-run`. */
const CHANGES_WITHOUT_DRY_RUN: readonly OperationName[] = [
  'review',
  'prove',
  'gate.run',
  'gate.receipt',
  'run.open',
  'run.check',
  'run.advance',
  'run.resolve',
  'strikes.clear',
];

/** A driver reads what a loop prints up to its last line, and a page or a log moves no work on. */
const NEVER: readonly OperationName[] = [
  'work',
  'pilot',
  'land',
  'ralph',
  'lens',
  'pilot-log.append',
];

type Fields = Readonly<Record<string, unknown>>;

/**
 * Ends a command that changed something. It goes to standard error, so that a script reads the
 * same output as before, and no fault in it fails the command, whose work is done.
 */
export async function printNextStep(
  command: Command,
  operation: OperationName,
  { values, result, cwd }: { values: Fields; result: Fields; cwd?: string },
): Promise<void> {
  // A live run has ended its own report with its next step.
  const isInRun = operation.startsWith('run.') && Boolean(result.next);
  if (!changesState(command, operation) || !wantsAdvice(command) || isInRun) return;
  try {
    const step = await findStep(specOf([result, values]), cwd);
    // Knowledge is of use without specs, so only setting up an agent leads on to `init`.
    if (step.command === 'specrill init' && operation !== 'setup') return;
    // Unlike the stream itself, the console ignores a closed pipe.
    console.error(`\n${plain(renderNextStep(step))}`);
  } catch {
    // "specrill next" reports the same fault to whoever asks.
  }
}

const changesState = (command: Command, operation: OperationName): boolean =>
  !NEVER.includes(operation) &&
  command.opts().dryRun !== true &&
  (CHANGES_WITHOUT_DRY_RUN.includes(operation) ||
    command.options.some(({ long }) => long === '--dry-run'));

/** An agent that a loop or a check has started has its own instructions. */
const wantsAdvice = (command: Command, { env } = process): boolean =>
  !wantsJson(command) && env.SPECRILL_ADVICE !== '0' && findAgentMarker(env) === undefined;

/** The spec that the command was about. The result comes first, since a change may give it a new id. */
function specOf(sources: readonly Fields[]): string | undefined {
  const { spec: named, id: own } = sources[0] ?? {};
  // A spec that is a folder may have any name.
  if (typeof named === 'string' && String(own).startsWith(`${named}.`)) return named;
  return sources
    .flatMap(({ spec, task, id }) => [spec, task, id])
    .flatMap((id) => (typeof id === 'string' ? (parseTaskId(id)?.spec ?? id) : []))
    .find((id) => isSpecId(id.toLowerCase()));
}

/** That spec's step while it has one, and else the project's. */
async function findStep(spec: string | undefined, cwd: string | undefined): Promise<Step> {
  const ask = async (input: { spec?: string }) => (await dispatch('next', input, caller(cwd))).step;
  if (spec === undefined) return ask({});
  const own = await ask({ spec }).catch((error: unknown) => {
    // A topic's id may look like a spec's.
    if (!(error instanceof Refusal)) throw error;
  });
  return own && own.name !== 'done' ? own : ask({});
}
