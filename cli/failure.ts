import { CommanderError, type Command } from 'commander';
import { codeOf, messageOf, Refusal, UsageError } from '../core/base/errors';
import { explainDiskFault } from '../core/host/write-failure';
import { plain, printJson, wantsJson } from './output';

/** From these commands, 1 is an answer. flowctl's other verbs exit 1 where there is no project. */
const ANSWER_BY_EXIT_CODE = new Set(['check', 'coverage', 'gate', 'prove', 'triage-skip']);

/** Prints why the parsed command stopped, and sets the exit code. */
export function fail(thrown: unknown, command: Command): void {
  const error = explainDiskFault(thrown);
  process.exitCode = exitCodeOf(error, command);
  // Commander prints its own errors.
  const printed = error instanceof CommanderError;
  const expected =
    error instanceof Refusal || error instanceof UsageError || typeof codeOf(error) === 'string';
  const isReported = wantsJson(command) ? printAsJson(error) : printed;
  if (!expected) console.error(error);
  else if (!isReported) process.stderr.write(`specrill: ${plain(messageOf(error))}\n`);
}

/** False if the output itself cannot be written, as when it goes to a full disk. */
function printAsJson(error: unknown): boolean {
  try {
    printJson({
      success: false,
      error: messageOf(error),
      ...(error instanceof Refusal && { code: error.code, reason: error.reason, next: error.next }),
    });
    return true;
  } catch {
    return false;
  }
}

function exitCodeOf(error: unknown, command: Command): number {
  const code = codeOf(error);
  if (code === 'review-cap') return 4;
  if (code === 'reviewer-down') return 5;
  const isUnanswered = code === 'no-project' || code === 'flow-only';
  if (isUnanswered && namesOf(command).some((name) => ANSWER_BY_EXIT_CODE.has(name))) return 2;
  return error instanceof Refusal ? 1 : 2;
}

/** Such as `gate` and `run` for `specrill gate run`. */
const namesOf = (command: Command): string[] =>
  command.parent ? [...namesOf(command.parent), command.name()] : [];
