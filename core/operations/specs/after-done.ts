import { excerpt } from '../../base/prose';
import { stageEvidence } from '../../evidence/done-evidence';
import { withOutdated, type Outdated } from '../../knowledge/outdated';
import { readProject, type Session } from '../../session/session';
import { requireTask } from '../../specs/lookup';
import { doneSummary } from '../../specs/task-body';
import { withEvent } from '../../trackers/sync/notify';

/** What follows a finished task, in a run or outside one. */
export async function afterDone<Result extends { message?: string }>(
  session: Session,
  id: string,
  result: Result,
): Promise<Result & { outdated: Outdated[] }> {
  const project = await readProject(session);
  const task = requireTask(project, id);
  const unstaged = session.dryRun ? undefined : await stageEvidence(task, session.git);
  const told = unstaged ? { ...result, message: `${result.message ?? ''}\n${unstaged}` } : result;
  const text = `${task.id} is done: ${task.title}. ${excerpt(doneSummary(task.body), 2000)}`;
  return withEvent(
    session,
    { name: 'work.done', id, text },
    await withOutdated(session, task, told),
  );
}
