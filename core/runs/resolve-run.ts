import { UsageError } from '../base/errors';
import { findActor, type Caller } from '../session/session';
import type { DECISIONS } from './blockers';
import { changeRun, locateRun } from './change-run';
import { decide } from './decisions';
import { acceptHistory } from './git/accept-history';
import { scopeOf } from './open-run';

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
  return changeRun(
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
      const moved = decision
        ? decide({ ...run, budget }, { decision, reason, paths: globs, by, time }, facts)
        : { run: { ...run, budget }, steps: [] };
      return { ...moved, note };
    },
  );
}
