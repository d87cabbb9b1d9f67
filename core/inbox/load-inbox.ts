import { findBaselines } from '../dialects/flow/changed/load-baselines';
import { loadReports } from '../runs/load-reports';
import { isOvertaken, loadLiveRuns } from '../runs/record';
import { readProject, type Session } from '../session/session';
import { waitingOf } from './waiting';

/** The inbox with what only git can tell: changed criteria, and runs that it has moved under. */
export async function loadInbox(session: Session) {
  const read = await readProject(session);
  const open = read.specs.filter(({ done }) => !done);
  const live = session.git ? loadLiveRuns(session.layout) : [];
  const current = live.filter((run) => !isOvertaken(read, run));
  const [baselines, reports] = await Promise.all([
    findBaselines(read, session.git, open),
    loadReports(session, current),
  ]);
  const project = read.withBaselines(baselines);
  return { project, waiting: waitingOf(project, reports) };
}
