import { unique } from '../base/collections';
import { Refusal } from '../base/errors';
import { quote } from '../base/prose';
import { readProject, type Session } from '../session/session';
import { changeRun, readRun, type RunContext } from './change-run';
import { checkBasis, recordCheck } from './checks';
import type { Check } from './record';
import { runCommand } from './run-check';
import { currentChecks } from './standing';

/** The configured gates that have not passed on this code in this run. */
export function dueGates({ run, facts, task }: RunContext): string[] {
  const passed = currentChecks(run, facts.observed).filter((check) => check.passed);
  return unique(Object.values(task.spec.project.settings.gates)).filter(
    (line) => line.trim() !== '' && !passed.some(({ name }) => name === line),
  );
}

/**
 * Runs the gates that are due, outside the budget, and returns their results for the delivery to
 * record. If one does not pass, it records them itself and refuses.
 */
export async function passGates(session: Session, task: string): Promise<Check[]> {
  const read = async () => readRun(await readProject(session), task);
  const current = await read();
  const { run, facts } = current;
  const results: Check[] = [];
  for (const line of dueGates(current)) {
    session.progress?.(`Running the gate ${quote(line)}.`);
    const check: Check = {
      ...checkBasis(run, facts, new Date().toISOString()),
      ...(await runCommand(session, run, line)),
      name: line,
      source: 'gate',
      criteria: [],
    };
    const isSameCode = (await read()).facts.observed.code === check.code;
    if (check.passed && isSameCode) {
      results.push(check);
      continue;
    }
    const note = check.passed
      ? `The code changed while the gate ${quote(line)} ran, so ${task} was not delivered.`
      : `The gate ${quote(line)} failed, so ${task} was not delivered.`;
    await changeRun(session, task, { operation: 'gate', payload: line }, (fresh) => ({
      ...recordCheck(
        { ...fresh.run, checks: [...fresh.run.checks, ...results] },
        check,
        fresh.facts,
      ),
      note,
    }));
    throw new Refusal(
      'gate-failed',
      check.passed ? note : `${note}\n${check.tail}`.trim(),
      `${check.passed ? 'Keep those changes or have git ignore them' : 'Fix the code'}, then run "specrill run check ${task} -- <command>".`,
    );
  }
  return results;
}
