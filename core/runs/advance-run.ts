import { isRecord } from '../base/collections';
import { Refusal } from '../base/errors';
import { relativePath } from '../base/paths';
import { listed } from '../base/prose';
import { planEstablishedDone, type Finishing } from '../evidence/established/decide';
import { realPath } from '../host/files';
import { openGit } from '../host/git';
import { findActor, type Session } from '../session/session';
import { changeRun, type RunChange, type RunContext, type RunOperation } from './change-run';
import { dueGates, passGates } from './delivery-gates';
import { loadCommits } from './git/own-commits';
import { advance as move, forward, requireUnblocked, settle, type MovedRun } from './moves';
import { scopeOf } from './open-run';
import type { Check, Run } from './record';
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

export function advanceRun(session: Session, task: string, { action, ...payload }: Advance) {
  const request = { operation: 'advance', action, payload };
  return deliverIfDone(session, task, request, { summary: payload.summary }, (current) => ({
    ...move(readyToMove(session, current), payload, current.facts),
    note: payload.reason,
  }));
}

/** Takes every step that is left. Where a person must confirm the change, the summary is what they read. */
export function runToEnd(
  session: Session,
  task: string,
  { action, summary }: { readonly action?: string; readonly summary: string },
) {
  const request = { operation: 'finish', action, payload: { summary } };
  return deliverIfDone(session, task, request, { summary }, (current) => {
    const { facts } = current;
    const start = readyToMove(session, current);
    requireUnblocked(start, facts);
    let moved = settle({ run: start, steps: [] }, facts);
    while (moved.run.stage !== 'DONE' && !moved.run.blocker) moved = forward(moved, facts, summary);
    const { blocker } = moved.run;
    return blocker?.kind === 'comprehension'
      ? {
          ...moved,
          run: { ...moved.run, blocker: { ...blocker, finishes: true } },
          note: `${task} will be done when a person confirms the summary.`,
        }
      : moved;
  });
}

function readyToMove({ layout }: Session, { run, facts }: RunContext): Run {
  if (isRunning(run) || findSavedResult(layout, run))
    throw new Refusal(
      'check-pending',
      'A check is running, or its result is not recorded yet.',
      `See "specrill run status ${run.task}".`,
    );
  // A run that opened without paths takes them from the task once they are written. After that only a person widens it.
  return run.scope.paths.length === 0
    ? { ...run, scope: scopeOf(layout, facts.documents.paths) }
    : run;
}

/** Plain `done` on a task with a live run. It has the same conditions as the run's last step, and takes no other step. */
export async function finishRun(
  session: Session,
  task: string,
  { summary, evidence, forcing }: Finishing,
) {
  const request = { operation: 'advance', payload: { summary } };
  const finishing = { summary, evidence, forcing };
  const result = await deliverIfDone(session, task, request, finishing, (current) => {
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
    return moved;
  });
  return { id: task, status: 'done', message: result.message };
}

/** Leaves a change before it has written anything: a gate may take long, and must not run under a lock. */
class GatesDue extends Error {}

/** A person is not asked to confirm a change that the gates would then turn down. */
const isEnding = ({ stage, blocker }: Run) =>
  stage === 'DONE' || (blocker?.kind === 'comprehension' && blocker.finishes === true);

/** Takes the step. If that ends the run, the gates must have passed on its code. */
async function deliverIfDone(
  session: Session,
  task: string,
  request: RunOperation,
  finishing: Finishing,
  step: (current: RunContext) => RunChange,
) {
  const actor = await findActor(session);
  for (let gates: readonly Check[] = []; ; gates = await passGates(session, task)) {
    try {
      return await changeRun(session, task, request, (read, now) => {
        const current = { ...read, run: { ...read.run, checks: [...read.run.checks, ...gates] } };
        const applied = step(current);
        if (isEnding(applied.run) && !session.dryRun && dueGates(current).length > 0)
          throw new GatesDue();
        return delivered(session, applied, current, finishing, { now, actor });
      });
    } catch (error) {
      if (!(error instanceof GatesDue)) throw error;
    }
  }
}

/** Adds the task's Done summary and Evidence to a move that ends the run. Tests and commits are the observed ones. */
async function delivered(
  session: Session,
  applied: RunChange,
  { task, facts }: RunContext,
  { summary, evidence: reported, forcing }: Finishing,
  stamp: { now: string; actor: string },
): Promise<RunChange> {
  const { run } = applied;
  const [primary] = run.repositories;
  if (run.stage !== 'DONE' || !primary) return applied;
  const [commits, fork] = await Promise.all([
    loadCommits(primary, primary.base, primary.branch),
    // The base itself may have been amended.
    openGit(primary.top).run(['merge-base', primary.base, 'HEAD']),
  ]);
  const { uncommitted } = facts.observed;
  const shown = (file: string) =>
    file.includes('::') ? file : relativePath(realPath(run.root), absoluteOf(run, file));
  const evidence = {
    prs: [],
    ...(isRecord(reported) && reported),
    base_commit: fork.stdout.toString().trim() || primary.base,
    commits: commits
      .filter(({ origin, parents }) => origin === 'own' && parents.length < 2)
      .map(({ hash }) => hash.slice(0, 12))
      .reverse(),
    ...(uncommitted.length > 0 && { uncommitted: uncommitted.map(shown) }),
    tests: currentChecks(run, facts.observed).map(({ name }) => name),
  };
  const files = facts.observed.paths.map(shown);
  const said = summary ?? `Changed ${listed(files, 20) || 'no files'}.`;
  // `deliverIfDone` has seen the gates pass on this code.
  const finishing = { summary: said, evidence, forcing, gatesPassed: true };
  const { writes, note } = await planEstablishedDone(session, task, finishing, stamp);
  return {
    ...applied,
    note: `${task.id} is done.${note}${uncommitted.length > 0 ? ` Not committed: ${listed(uncommitted.map(shown), 20)}.` : ''}`,
    writes,
  };
}
