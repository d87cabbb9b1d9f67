import { Refusal } from '../base/errors';
import { change } from '../session/change';
import type { Session } from '../session/session';
import { runWrites } from './change-run';
import { loadRun, type Run } from './record';
import { actionOf } from './recovery';
import { isLive } from './transitions';

export function endRun(session: Session, task: string, reason: string) {
  return change(session, (_project, time) => {
    const run = loadRun(session.layout, task);
    if (!run || !isLive(run))
      throw new Refusal(
        'run-ended',
        `The run of ${task} has already ended.`,
        'There is nothing to cancel.',
      );
    const ended: Run = {
      ...run,
      stage: 'CANCELLED',
      revision: run.revision + 1,
      blocker: undefined,
      pending: undefined,
      events: [
        ...run.events,
        { action: actionOf(run), operation: 'cancel', payload: '', time, note: reason },
      ],
    };
    return {
      writes: runWrites(session.layout, ended),
      result: {
        task,
        stage: ended.stage,
        message: `Cancelled the run of ${task}. The task is still in progress.`,
      },
    };
  });
}
