import { advanceRun, runToEnd } from '../../runs/advance-run';
import { locateRun, type RunResult } from '../../runs/change-run';
import { endRun } from '../../runs/end-run';
import { openRun } from '../../runs/open-run';
import { loadLiveRuns } from '../../runs/record';
import { resolveRun } from '../../runs/resolve-run';
import { checkInRun } from '../../runs/run-check';
import { loadRunStatus } from '../../runs/run-status';
import { requirePerson } from '../../session/guards';
import { openSession, readProject, type Caller } from '../../session/session';
import { withEvent } from '../../trackers/sync/notify';
import type { Input } from '../contracts';
import { afterDone } from '../specs/after-done';

export async function open(input: Input<'run.open'>, caller: Caller): Promise<RunResult> {
  const session = openSession(caller);
  const opened = await openRun(session, input);
  return opened.replayed
    ? opened
    : withEvent(session, { name: 'work.firstClaim', id: opened.task }, opened);
}

/** For an agent, which then needs no other call before it starts. A loop reads the anchor later, for each turn. */
export async function openWithAnchor(input: Input<'run.open'>, caller: Caller) {
  const opened = await open(input, caller);
  const { loadAnchor } = await import('../../steps/anchor');
  const { markdown } = await loadAnchor(openSession(caller), opened.task, opened);
  return { anchor: markdown, ...opened };
}

export const status = (input: Input<'run.status'>, caller: Caller) => loadRunStatus(input, caller);

export const check = (input: Input<'run.check'>, caller: Caller) => checkInRun(input, caller);

export async function advance({ task: typed, ...input }: Input<'run.advance'>, caller: Caller) {
  const { session, task } = await locateRun(caller, typed);
  const report = await advanceRun(session, task, input);
  return report.stage === 'DONE' ? afterDone(session, task, report) : report;
}

export async function finish({ task: typed, ...input }: Input<'run.finish'>, caller: Caller) {
  const { session, task } = await locateRun(caller, typed);
  const report = await runToEnd(session, task, input);
  return report.stage === 'DONE' ? afterDone(session, task, report) : report;
}

export async function resolve(input: Input<'run.resolve'>, caller: Caller) {
  requirePerson(caller);
  const report = await resolveRun(input, caller);
  if (report.stage !== 'DONE' || report.replayed) return report;
  return afterDone((await locateRun(caller, report.task)).session, report.task, report);
}

/** Frees the work trees, and touches no file in them. It reads nothing but the run, so it works when all else is broken. */
export async function cancel({ task: typed, reason }: Input<'run.cancel'>, caller: Caller) {
  requirePerson(caller);
  const here = openSession(caller);
  // After a branch switch its task may be gone, and only the run's record has the id.
  const away = loadLiveRuns(here.layout).find(({ task }) => task === typed);
  if (away && !(await readProject(here)).task(away.task)) return endRun(here, away.task, reason);
  const { session, task } = await locateRun(caller, typed);
  return endRun(session, task, reason);
}
