import { Refusal } from '../base/errors';
import { findActivity } from '../loop-state/lease';
import { change } from '../session/change';
import { readProject, readTask, type Session } from '../session/session';
import type { Project } from '../specs/project';
import { layoutOf } from '../workspace/layout';
import { updateBaseRefs } from './git/base-refs';
import { findLiveRun, isOvertaken, loadLiveRuns, type Run } from './record';
import { actionOf } from './recovery';
import { runWrites } from './stored/writes';

export async function endRun(session: Session, task: string, reason: string) {
  const result = await change(session, (_project, time) => {
    const run = findLiveRun(session.layout, task);
    if (!run)
      throw new Refusal(
        'run-ended',
        `The run of ${task} has already ended.`,
        'There is nothing to cancel.',
      );
    const ended = cancelled(run, reason, time);
    return {
      writes: runWrites(session.layout, ended),
      result: {
        task,
        stage: ended.stage,
        message: `Cancelled the run of ${task}. The task is still in progress.`,
      },
    };
  });
  await updateBaseRefs(session, task);
  return result;
}

/** Ends each run whose task was marked done behind its back. By default a loop that is at work deals with its own worker. */
export async function endOvertakenRuns(
  session: Session,
  mayEnd = (run: Run) => !findActivity(layoutOf(run.root, session.env)),
): Promise<void> {
  const { layout, trusted } = session;
  if (!trusted) return;
  const live = loadLiveRuns(layout);
  const tasks = await Promise.all(live.map(({ task }) => readTask(session, task).catch(ifRefused)));
  if (!tasks.some((task) => task?.progress.status === 'done')) return;
  const find = (project: Project) =>
    loadLiveRuns(layout).filter((run) => isOvertaken(project, run) && mayEnd(run));
  if (find(await readProject(session)).length === 0) return;
  const { runs } = await change(session, (project, time) => {
    const note = 'The task was marked done outside its run, so its work is not verified.';
    const ended = find(project).map((run) => ({ ...cancelled(run, note, time), unverified: true }));
    return { writes: ended.flatMap((run) => runWrites(layout, run)), result: { runs: ended } };
  });
  for (const { task } of runs) await updateBaseRefs(session, task);
}

/** A run in another work tree may be of a task that this one does not have. */
function ifRefused(error: unknown): undefined {
  if (!(error instanceof Refusal)) throw error;
}

const cancelled = (run: Run, note: string, time: string): Run => ({
  ...run,
  stage: 'CANCELLED',
  revision: run.revision + 1,
  blocker: undefined,
  pending: undefined,
  events: [...run.events, { action: actionOf(run), operation: 'cancel', payload: '', time, note }],
});
