import { readProject, type Caller } from '../session/session';
import { locateRun, readRun } from './change-run';
import { actionOf, classify, findSavedResult } from './recovery';
import { reportOf } from './report';

/** With `action`, also what became of an operation whose answer was lost. */
export async function loadRunStatus(
  input: { readonly task?: string; readonly action?: string; readonly operation?: string },
  caller: Caller,
) {
  const { session, task } = await locateRun(caller, input.task);
  const { run, facts } = await readRun(await readProject(session), task);
  const action = input.action ?? (run.pending && actionOf(run));
  return reportOf(
    run,
    facts,
    action === undefined
      ? undefined
      : classify(
          run,
          action,
          input.operation,
          facts.observed,
          findSavedResult(session.layout, run),
        ),
  );
}
