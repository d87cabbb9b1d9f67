import { isRecord } from '../base/collections';
import { Refusal } from '../base/errors';
import { relativePath } from '../base/paths';
import { listed } from '../base/prose';
import { planDone, type DoneOptions } from '../dialects/flow/progress-plans';
import { openGit } from '../host/git';
import { findActor, type Session } from '../session/session';
import { changeRun, type RunContext, type RunChange } from './change-run';
import { advance as move, forward, requireUnblocked, type MovedRun } from './moves';
import { scopeOf } from './open-run';
import { findSavedResult, isRunning } from './recovery';
import { reportOf } from './report';
import { absoluteOf } from './scope';
import { currentChecks, staleRecords } from './standing';

export interface Advance {
  readonly action?: string;
  readonly via?: string;
  readonly reason?: string;
  readonly explain?: string;
  readonly summary?: string;
}

export async function advanceRun(session: Session, task: string, { action, ...payload }: Advance) {
  const actor = await findActor(session);
  return changeRun(session, task, { operation: 'advance', action, payload }, (current, now) => {
    const { run, facts } = current;
    if (isRunning(run) || findSavedResult(session.layout, run))
      throw new Refusal(
        'check-pending',
        'A check is running, or its result is not recorded yet.',
        `See "specrill run status ${task}".`,
      );
    // A run that opened without paths takes them from the task once they are written. After that only a person widens it.
    const scoped =
      run.scope.paths.length === 0
        ? { ...run, scope: scopeOf(session.layout, facts.documents.paths) }
        : run;
    return delivered(
      { ...move(scoped, payload, facts), note: payload.reason },
      current,
      payload.summary,
      undefined,
      { now, actor },
    );
  });
}

/** Plain `done` on a task with a live run. It has the same conditions as the run's last step, and takes no other step. */
export async function finishRun(
  session: Session,
  task: string,
  { summary, evidence }: DoneOptions,
) {
  const actor = await findActor(session);
  const result = await changeRun(
    session,
    task,
    { operation: 'advance', payload: { summary } },
    (current, now) => {
      const { run, facts } = current;
      requireUnblocked(run, facts);
      let moved: MovedRun = { run, steps: [] };
      if (staleRecords(run, facts).length === 0 && run.stage === 'TEST' && run.profile === 'light')
        moved = forward(moved, facts);
      if (staleRecords(run, facts).length === 0 && moved.run.stage === 'DELIVERY')
        moved = forward(moved, facts);
      const { next, unexplained } = reportOf(run, facts);
      if (moved.run.stage !== 'DONE')
        throw new Refusal(
          'run-unfinished',
          `${task} has a run in ${run.stage}: ${unexplained.length > 0 ? `${listed(unexplained)} is outside its scope` : (next?.why ?? 'it is not finished')}.`,
          `Run "${next?.command ?? `specrill run status ${task}`}".`,
        );
      return delivered(moved, current, summary, evidence, { now, actor });
    },
  );
  return { id: task, status: 'done', message: result.message };
}

/** Adds the task's Done summary and Evidence to a move that ends the run. Tests and commits are the observed ones. */
async function delivered(
  applied: RunChange,
  { task, facts }: RunContext,
  summary: string | undefined,
  reported: unknown,
  stamp: { now: string; actor: string },
): Promise<RunChange> {
  const { run } = applied;
  const [primary] = run.repositories;
  if (run.stage !== 'DONE' || !primary) return applied;
  const commits = await openGit(primary.top).text([
    'rev-list',
    '--reverse',
    '--abbrev-commit',
    '--abbrev=12',
    `${primary.base}..HEAD`,
    '--',
  ]);
  const evidence = {
    prs: [],
    ...(isRecord(reported) && reported),
    base_commit: primary.base,
    commits: commits.split('\n').filter(Boolean),
    tests: currentChecks(run, facts.observed).map(({ name }) => name),
  };
  const files = facts.observed.paths.map((file) =>
    file.includes('::') ? file : relativePath(run.root, absoluteOf(run, file)),
  );
  return {
    ...applied,
    note: `${task.id} is done.`,
    writes: planDone(
      task,
      { summary: summary ?? `Changed ${listed(files, 20) || 'no files'}.`, evidence },
      stamp,
    ),
  };
}
