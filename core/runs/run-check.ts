import { Refusal, UsageError } from '../base/errors';
import { quote } from '../base/prose';
import { runProgram, type Launch } from '../host/program';
import { replaceFile } from '../host/replace-file';
import { readProject, type Caller, type Session } from '../session/session';
import type { TestRun } from '../trace/proof/record';
import { withTestsRecorded } from '../trace/proof/watch-command';
import { admitCheck } from './budget';
import {
  changeRun,
  digestOf,
  locateRun,
  readRun,
  type RunOperation,
  type RunResult,
} from './change-run';
import { checkBasis, chosenCriteria, digestOutput, enterTest, recordCheck } from './checks';
import type { Check, Run } from './record';
import { actionOf, findSavedResult, isRunning, RESULT_VERSION, resultFile } from './recovery';

export interface CheckRequest {
  readonly task?: string;
  readonly action?: string;
  readonly command?: string[];
  readonly criteria?: string[];
  readonly full?: boolean;
  readonly manual?: string;
  /** Why a check that the budget does not cover is necessary. */
  readonly reason?: string;
}

const TIMEOUT_MS = 30 * 60 * 1000;
const TAIL = 2000;

/** Runs the check itself, so its count and its result are observed and not reported. */
export function checkInRun(input: CheckRequest, caller: Caller): Promise<RunResult> {
  const { command = [], manual } = input;
  if ((command.length === 0) === (manual === undefined))
    throw new UsageError('Pass either a command after "--" or --manual.');
  const name = command
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(' ');
  return runCheck(input, command, name, caller);
}

/** For a gate, which the user wrote as a line for the shell. */
export const checkGate = (task: string, line: string, caller: Caller): Promise<RunResult> =>
  runCheck({ task }, line, line, caller);

async function runCheck(
  { task: typed, action, manual, criteria, full = false, reason }: CheckRequest,
  command: Launch['command'],
  name: string,
  caller: Caller,
): Promise<RunResult> {
  const { session, task } = await locateRun(caller, typed);
  const request = { operation: 'check', action, payload: [command, manual, criteria ?? []] };

  const begun = await changeRun(session, task, request, ({ run, facts, task: { spec } }) => {
    if (run.pending && isRunning(run))
      throw new Refusal(
        'check-pending',
        `${quote(run.pending.name)} is still running.`,
        'Wait for it.',
      );
    // The same check again, after its runner was killed, is already counted against the budget.
    const isCounted = run.pending?.payload === digestOf(request);
    if (run.pending && !isCounted && findSavedResult(session.layout, run))
      throw new Refusal(
        'check-pending',
        `The result of ${quote(run.pending.name)} is not recorded yet.`,
        'Repeat that check first: it will not run again.',
      );
    const chosen = chosenCriteria(facts, criteria);
    const wanted = { line: manual === undefined ? name : undefined, full, reason };
    const asked = isCounted ? undefined : admitCheck(run, wanted, spec.project);
    const moved = enterTest(run, facts);
    if (moved.run.blocker) return { ...moved, note: 'Nothing was run.' };
    if (asked) return { ...moved, run: { ...moved.run, blocker: asked }, note: 'Nothing was run.' };
    if (manual !== undefined)
      return {
        ...moved,
        run: { ...moved.run, blocker: { kind: 'manual', instruction: manual, criteria: chosen } },
      };
    const budget = { ...run.budget, used: run.budget.used + (isCounted ? 0 : 1) };
    return {
      ...moved,
      unfinished: true,
      run: {
        ...moved.run,
        budget,
        pending: { payload: digestOf(request), name, pid: process.pid },
      },
    };
  });
  if (begun.replayed || begun.blocker) return begun;

  const { run, facts } = await readRun(await readProject(session), task);
  const result =
    findSavedResult(session.layout, run) ??
    (await execute(session, run, request, command, {
      ...checkBasis(run, facts, new Date().toISOString()),
      name,
      criteria: chosenCriteria(facts, criteria),
    }));
  // If a hook or a person has moved the run meanwhile, the result is still a fact about the code that it ran on.
  return changeRun(session, task, { ...request, action: undefined }, (current) => ({
    ...recordCheck(current.run, result, current.facts),
    note: `${name} ${result.passed ? 'passed' : 'failed'}${result.code === current.facts.observed.code ? '' : ', but the code changed while it ran, so the result does not count'}.${reason ? ` The reason for it: ${reason}` : ''}`,
  }));
}

async function execute(
  session: Session,
  run: Run,
  request: RunOperation,
  command: Launch['command'],
  basis: Omit<Check, 'source' | 'passed' | 'exitCode' | 'digest' | 'tail'>,
): Promise<Check> {
  const check: Check = {
    ...basis,
    source: 'automated',
    ...(await runCommand(session, run, command, basis.criteria)),
  };
  replaceFile(
    resultFile(session.layout, run),
    JSON.stringify({
      version: RESULT_VERSION,
      action: actionOf(run),
      payload: digestOf(request),
      check,
    }),
  );
  return check;
}

export async function runCommand(
  session: Session,
  run: Run,
  command: Launch['command'],
  /** Those that a check is said to prove. A gate has none. */
  criteria?: Check['criteria'],
): Promise<Pick<Check, 'passed' | 'exitCode' | 'digest' | 'tail'>> {
  const { env, signal, output = () => undefined } = session;
  const tests: TestRun = criteria
    ? {
        source: 'check',
        command: [command].flat().join(' '),
        task: run.task,
        claims: criteria.map(({ id }) => id),
      }
    : { source: 'gate', command: [command].flat().join(' ') };
  const ended = await withTestsRecorded(session, tests, () =>
    runProgram({
      command,
      cwd: run.root,
      env: { ...env, SPECRILL_AGENT: '1' },
      signal,
      timeoutMs: TIMEOUT_MS,
      onOutput: output,
    }),
  );
  if (ended.how === 'cancelled')
    throw new Refusal(
      'cancelled',
      'The check was stopped.',
      'Run it again. That does not count against the budget.',
    );
  const text =
    ended.how === 'missing'
      ? `${command[0] ?? 'The command'} is not on the PATH`
      : `${ended.stdout}${ended.stderr}${ended.how === 'timeout' ? '\nStopped after 30 minutes.' : ''}`;
  return {
    passed: ended.how === 'exit' && ended.code === 0,
    exitCode: ended.code,
    digest: digestOutput(text),
    tail: text.slice(-TAIL),
  };
}
