import { Refusal } from '../base/errors';
import type { Session } from '../session/session';
import type { RunReport } from './report';

/** A run that has ended meanwhile, or whose task is not on this branch, is left out. */
export async function loadReports(
  session: Session,
  runs: readonly { readonly task: string }[],
): Promise<RunReport[]> {
  const reports = runs.map(async ({ task }) => {
    // Most projects have no live run, and need not load what reads one.
    const { loadRunStatus } = await import('./run-status');
    try {
      return [await loadRunStatus({ task }, session)];
    } catch (error) {
      if (error instanceof Refusal) return [];
      throw error;
    }
  });
  return (await Promise.all(reports)).flat();
}
