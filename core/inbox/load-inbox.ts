import { Refusal } from '../base/errors';
import { findBaselines } from '../dialects/flow/changed/load-baselines';
import { isOvertaken, loadLiveRuns } from '../runs/record';
import type { RunReport } from '../runs/report';
import { readProject, type Session } from '../session/session';
import { waitingOf } from './waiting';

/** The inbox with what only git can tell: changed criteria, and runs that it has moved under. */
export async function loadInbox(session: Session) {
  const read = await readProject(session);
  const open = read.specs.filter(({ done }) => !done);
  const live = session.git ? loadLiveRuns(session.layout) : [];
  const [baselines, ...reports] = await Promise.all([
    findBaselines(read, session.git, open),
    ...live.filter((run) => !isOvertaken(read, run)).map(({ task }) => findReport(session, task)),
  ]);
  const project = read.withBaselines(baselines);
  return { project, waiting: waitingOf(project, reports.flat()) };
}

/** None for a run that has ended meanwhile, or whose task is not on this branch. */
async function findReport(session: Session, task: string): Promise<RunReport[]> {
  const { loadRunStatus } = await import('../runs/run-status');
  try {
    return [await loadRunStatus({ task }, session)];
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}
