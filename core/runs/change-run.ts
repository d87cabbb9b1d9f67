import path from 'node:path';
import { sha256 } from '../base/digest';
import { messageOf, Refusal } from '../base/errors';
import { isFolder } from '../host/files';
import { change } from '../session/change';
import { requireTrust } from '../session/guards';
import { openSession, readProject, type Caller, type Session } from '../session/session';
import { requireTask } from '../specs/lookup';
import type { Project, Task } from '../specs/project';
import { taskLock } from '../store/flowctl-locks';
import type { Write } from '../store/write';
import { findEnclosingClaim } from './claim';
import { documentsOf } from './documents';
import { endOvertakenRuns } from './end-run';
import { updateBaseRefs } from './git/base-refs';
import type { MovedRun } from './moves';
import { observe, observeRun } from './observe';
import { loadRun, type Run } from './record';
import { actionOf } from './recovery';
import { reportOf, type RunReport } from './report';
import type { RunFacts } from './standing';
import { runWrites } from './stored/writes';
import { isLive } from './transitions';

/** The named task's run, else the one that owns this work tree. It is worked on in its own project, wherever the caller is. */
export async function locateRun(
  caller: Caller,
  typed: string | undefined,
): Promise<{ session: Session; task: string }> {
  const claim = readClaim(path.resolve(caller.cwd));
  const session = openSession({ ...caller, cwd: claim?.root ?? caller.cwd });
  requireTrust(session);
  const project = await readProject(session);
  const task = typed === undefined ? claim?.task : requireTask(project, typed).id;
  await endOvertakenRuns(session);
  const run = task === undefined ? undefined : loadRun(session.layout, task);
  if (!run)
    throw new Refusal(
      'run-unknown',
      `${task ?? 'This work tree'} has no run.`,
      'Start one with "specrill run open <task>".',
    );
  return {
    session:
      run.root === session.layout.root || !isFolder(run.root)
        ? session
        : openSession({ ...caller, cwd: run.root }),
    task: run.task,
  };
}

export function readClaim(folder: string) {
  try {
    return findEnclosingClaim(folder);
  } catch (error) {
    throw new Refusal(
      'run-unreadable',
      `Cannot tell which run is using this work tree: ${messageOf(error)}.`,
      'Update Specrill, or delete specrill/claim.json in the git directory.',
    );
  }
}

export interface RunContext {
  readonly run: Run;
  readonly task: Task;
  readonly facts: RunFacts;
}

export async function readRun(project: Project, id: string): Promise<RunContext> {
  const run = loadRun(project.snapshot.layout, id);
  if (!run)
    throw new Refusal(
      'run-unknown',
      `${id} has no run.`,
      'Start one with "specrill run open <task>".',
    );
  const task = requireTask(project, id);
  return {
    run,
    task,
    facts: { documents: documentsOf(task), observed: await observeRun(run) },
  };
}

export interface RunOperation {
  readonly operation: string;
  /** The action that the caller was given. With it, a retry is recognised. */
  readonly action?: string | undefined;
  readonly payload: unknown;
}

export const digestOf = ({ operation, payload }: RunOperation): string =>
  sha256(JSON.stringify([operation, payload])).slice(0, 32);

export interface RunChange extends MovedRun {
  readonly note?: string;
  /** Made together with the run's own. */
  readonly writes?: readonly Write[];
  /** The action stays open, as it does while a check runs. */
  readonly unfinished?: boolean;
}

export type RunResult = RunReport & { readonly message: string; readonly replayed: boolean };

/** One operation on a run: checked against its action, applied once, and recorded as the next revision. */
export async function changeRun(
  session: Session,
  id: string,
  request: RunOperation,
  apply: (current: RunContext, now: string) => RunChange | Promise<RunChange>,
): Promise<RunResult> {
  const { layout } = session;
  const result = await change<RunResult>(session, async (project, now) => {
    const current = await readRun(project, id);
    const { run, facts } = current;
    const payload = digestOf(request);
    const earlier = run.events.find(({ action }) => action === request.action);
    if (earlier?.payload === payload)
      return {
        writes: [],
        result: {
          ...reportOf(run, facts),
          replayed: true,
          message: `Already recorded: ${earlier.note}`,
        },
      };
    if (request.action !== undefined && request.action !== actionOf(run))
      throw new Refusal(
        'action-stale',
        `That --action is out of date: the run is now at revision ${run.revision}.`,
        `Run "specrill run status ${id} --action ${request.action}" to see what happened.`,
        {
          reason: 'The run has moved on since that request was shown.',
          next: 'See the Inbox for what it needs now.',
        },
      );
    if (!isLive(run))
      throw new Refusal('run-ended', `The run of ${id} is ${run.stage}.`, 'Open a new one.');

    const applied = await apply(current, now);
    const { observed } = facts;
    const moved =
      applied.steps.length > 0
        ? `Moved to ${applied.run.stage} (${applied.steps.join(', ')}).`
        : '';
    const note = [
      applied.note,
      moved,
      applied.run.blocker && !run.blocker ? 'The run waits for a person.' : '',
    ]
      .filter(Boolean)
      .join(' ');
    const after: Run = applied.unfinished
      ? applied.run
      : {
          ...applied.run,
          revision: run.revision + 1,
          pending: undefined,
          events: [
            ...run.events,
            { action: actionOf(run), operation: request.operation, payload, time: now, note },
          ],
          // A conflict must outlast operations that do not settle it.
          ...(!observed.conflict && {
            repositories: [...observed.repositories],
            seen: { code: observed.code, paths: [...observed.paths] },
          }),
        };
    const settled =
      observed.conflict && isLive(after)
        ? { ...facts, observed: await observe(after.repositories) }
        : facts;
    return {
      writes: [...(applied.writes ?? []), ...runWrites(layout, after)],
      locks: [taskLock(layout, id)],
      result: { ...reportOf(after, settled), replayed: false, message: note },
    };
  });
  if (!isLive(result) || request.operation === 'resolve') await updateBaseRefs(session, id);
  return result;
}
