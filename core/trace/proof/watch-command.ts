import { Refusal } from '../../base/errors';
import { GitError } from '../../host/git';
import type { Ended } from '../../host/program';
import type { Session } from '../../session/session';
import { watchTests, type TestRun } from './record';

/** Runs a gate or a run's check, and stores what its reports show. A bad report does not change how it ended. */
export async function withTestsRecorded(
  session: Session,
  run: TestRun,
  start: () => Promise<Ended>,
): Promise<Ended> {
  const finish = await watchTests(session, run);
  const ended = await start();
  if (ended.how !== 'exit' || ended.code === null) return ended;
  await finish(ended.code === 0).catch((error: unknown) => {
    if (!(error instanceof Refusal || error instanceof GitError)) throw error;
    session.progress?.(error.message);
  });
  return ended;
}
