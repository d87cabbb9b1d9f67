import { isRefusal } from '../../base/errors';
import { counted, excerpt } from '../../base/prose';
import { planRelease } from '../../dialects/flow/progress-plans';
import { stashPaths } from '../../host/commit';
import { block } from '../../operations/specs/tasks';
import { readRun } from '../../runs/change-run';
import { endRun } from '../../runs/end-run';
import { findLiveRun } from '../../runs/record';
import { absoluteOf, isInScope } from '../../runs/scope';
import { change } from '../../session/change';
import { readProject, type Session } from '../../session/session';
import { requireTask } from '../../specs/lookup';
import type { Task } from '../../specs/project';
import { taskLock } from '../../store/flowctl-locks';
import type { Tick } from './runner';
import { commitRecords } from './spec-steps';
import { NO_REASON } from './work-report';

export const reasonOf = (task: Task): string => task.blockedReason ?? NO_REASON;

/**
 * Blocks a task that has a live run. What its worker left goes to git's stash, so that the next task
 * does not commit it. `earlier` is what had changed before the worker's turn.
 */
export async function blockTask(tick: Tick, id: string, why: string, earlier: readonly string[]) {
  const { session, tools } = tick;
  const { run, facts, task } = await readRun(await readProject(session), id);
  const [primary] = run.repositories;
  // What was there before the run, or outside its scope before this worker, may be a person's.
  const left = facts.observed.uncommitted.filter(
    (file) =>
      !(file in (primary?.baseline ?? {})) && (isInScope(run, file) || !earlier.includes(file)),
  );
  const name = `specrill: ${id} is blocked`;
  const isStashed = await stashPaths(
    tools,
    left.map((file) => absoluteOf(run, file)),
    name,
  );
  const commits = Number(
    await tools.git('rev-list', '--count', `${primary?.base ?? 'HEAD'}..HEAD`),
  );
  const notes = [
    ...(isStashed ? [`The uncommitted changes are in the git stash "${name}".`] : []),
    ...(commits > 0
      ? [`The branch keeps ${counted(commits, 'commit')} of the unfinished work.`]
      : []),
  ];
  const blockWith = (text: string) =>
    block({ task: id, reason: [text, ...notes].join('\n') }, session);
  // The run ends last: while it lives, a killed loop comes back here.
  if (task.progress.status !== 'blocked')
    await blockWith(why).catch((error: unknown) => {
      if (!isRefusal(error, 'text-unclosed')) throw error;
      return blockWith(why.replace(/\s+/g, ' ').replace(/[`~<]/g, '\\$&'));
    });
  await releaseBlocked(session, id);
  if (findLiveRun(session.layout, id)) await endRun(session, id, why);
  await commitRecords(tick, task.spec.id, `block ${id}`);
  const reason = [`${id} is blocked: ${excerpt(why, 200)}`, ...notes.map((note) => `(${note})`)];
  return { status: 'blocked' as const, reason: reason.join(' ') };
}

/** With the loop's claim on it, an unblocked task would be in progress, and look like a person's. */
export const releaseBlocked = (session: Session, id: string): Promise<unknown> =>
  change(session, (project, now) => ({
    writes: planRelease(requireTask(project, id), { now }),
    locks: [taskLock(session.layout, id)],
    result: {},
  }));
