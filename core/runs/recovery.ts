import * as z from 'zod';
import { isAlive } from '../host/alive';
import { parseJsonRecord } from '../formats/json';
import { readContent } from '../host/files';
import type { Layout } from '../workspace/layout';
import type { Observed } from './observe';
import { runFile, type Check, type Run } from './record';
import { runSchema } from './stored/schema';

/** Each revision has one action. An operation uses it up. */
export const actionOf = ({ id, revision }: Pick<Run, 'id' | 'revision'>): string =>
  `${id}-${revision}`;

/** A check's result is saved here the moment that it ends, before any lock is waited for. */
export const resultFile = (layout: Layout, { task }: Run): string =>
  runFile(layout, task).replace(/json$/, 'result.json');

export const RESULT_VERSION = 1;

const resultSchema = z.object({
  version: z.literal(RESULT_VERSION),
  action: z.string(),
  payload: z.string(),
  check: runSchema.shape.checks.element,
});

/** The result of the pending check, if it ended and was not recorded. */
export function findSavedResult(layout: Layout, run: Run): Check | undefined {
  const { value } = parseJsonRecord(readContent(resultFile(layout, run)).text, resultSchema);
  return value?.action === actionOf(run) && value.payload === run.pending?.payload
    ? value.check
    : undefined;
}

export const isRunning = ({ pending }: Run): boolean =>
  pending !== undefined && pending.pid !== process.pid && isAlive(pending.pid);

export interface Recovery {
  readonly class:
    | 'completed_and_recorded'
    | 'completed_but_unrecorded'
    | 'partially_completed'
    | 'not_started'
    | 'conflicting';
  readonly advice: string;
}

/** What became of an action whose reply was lost. `operation` is what the caller tried, if it says. */
export function classify(
  run: Run,
  action: string,
  operation: string | undefined,
  observed: Observed,
  saved: Check | undefined,
): Recovery {
  const event = run.events.find((each) => each.action === action);
  const isOwn = operation
    ? event?.operation === operation
    : ['advance', 'check', 'finish'].includes(event?.operation ?? '');
  if (event && isOwn)
    return {
      class: 'completed_and_recorded',
      advice: `It took effect: ${event.note} Continue with the next step.`,
    };
  if (action !== actionOf(run))
    return {
      class: 'conflicting',
      advice: `${event ? `That action was already used by ${event.operation}` : 'This run never issued that action'}. Do not retry: continue from the current state.`,
    };
  if (observed.conflict)
    return {
      class: 'conflicting',
      advice: `${observed.conflict}. Do not retry until that is resolved.`,
    };
  if (saved)
    return {
      class: 'completed_but_unrecorded',
      advice:
        'The check ended, and its result was saved. Repeat the same command: it records that result, and runs nothing.',
    };
  if (run.pending)
    return {
      class: 'partially_completed',
      advice: isRunning(run)
        ? 'The check is still running. Wait, then check the status again.'
        : 'The check was interrupted. Look for files it left behind, then run it again. That does not count against the budget.',
    };
  if (observed.code !== run.seen.code)
    return {
      class: 'partially_completed',
      advice:
        'Files changed, but nothing was recorded. Read the changed files before you edit again.',
    };
  return { class: 'not_started', advice: 'Nothing happened. It is safe to retry.' };
}
