import { Refusal, UsageError } from '../base/errors';
import { findActor, type Caller, type Session } from '../session/session';
import { runToEnd } from './advance-run';
import type { DECISIONS } from './blockers';
import { changeRun, locateRun, type RunResult } from './change-run';
import { decide } from './decisions';
import { acceptHistory } from './git/accept-history';
import { scopeOf } from './open-run';
import { loadRun } from './record';

export interface Resolution {
  readonly task?: string;
  readonly action?: string;
  readonly decision?: (typeof DECISIONS)[number];
  readonly reason: string;
  readonly paths?: readonly string[];
  readonly maxCommands?: number;
  readonly allowFullSuite?: boolean;
  readonly allowManual?: boolean;
}

/** A person's decision on what the run waits for, or on its budget. */
export async function resolveRun({ task: typed, action, ...payload }: Resolution, caller: Caller) {
  const { decision, reason, paths, maxCommands, allowFullSuite, allowManual } = payload;
  if (!decision && maxCommands === undefined && !allowFullSuite && !allowManual)
    throw new UsageError('Pass --decision, --max-commands, --allow-full-suite or --allow-manual.');
  const { session, task } = await locateRun(caller, typed);
  const by = await findActor(session);
  const asked = loadRun(session.layout, task)?.blocker;
  const result = await changeRun(
    session,
    task,
    { operation: 'resolve', action, payload },
    async ({ run, facts }, time) => {
      const budget = {
        used: run.budget.used,
        maxCommands: maxCommands ?? run.budget.maxCommands,
        allowFullSuite: allowFullSuite ?? run.budget.allowFullSuite,
        allowManual: allowManual ?? run.budget.allowManual,
      };
      const globs = paths && scopeOf(session.layout, paths).paths;
      const note = `${by} decided: ${decision ?? 'a new budget'} (${reason}).`;
      if (decision === 'accept-history')
        return { run: await acceptHistory({ ...run, budget }, facts.observed), steps: [], note };
      // A new budget answers a request for one.
      const blocker = run.blocker?.kind === 'budget' ? undefined : run.blocker;
      const moved = decision
        ? decide({ ...run, budget }, { decision, reason, paths: globs, by, time }, facts)
        : { run: { ...run, budget, blocker }, steps: [] };
      return { ...moved, note };
    },
  );
  const isConfirmed = asked?.kind === 'comprehension' && result.stage === 'DELIVERY';
  return isConfirmed && asked.finishes && !session.dryRun
    ? deliver(session, result, asked.explanation)
    : result;
}

/** A step of its own, so that the confirmation stands even if the task cannot be done yet. */
async function deliver(session: Session, confirmed: RunResult, summary: string) {
  const { task, action, message } = confirmed;
  try {
    const done = await runToEnd(session, task, { action, summary });
    return { ...done, message: `${message} ${done.message}` };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...confirmed, message: `${message} ${task} is not done yet. ${error.message}` };
  }
}
