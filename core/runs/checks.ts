import os from 'node:os';
import { stripVTControlCharacters } from 'node:util';
import { unique } from '../base/collections';
import { sha256 } from '../base/digest';
import { Refusal } from '../base/errors';
import { listed, quote } from '../base/prose';
import { forward, requireUnblocked, settle, takeTransition, type MovedRun } from './moves';
import type { Check, Run, RunCriterion } from './record';
import { planOf, type RunFacts } from './standing';

/** Brings the run to TEST, which reconciles its paths with git. It may come back blocked. */
export function enterTest(run: Run, facts: RunFacts): MovedRun {
  requireUnblocked(run, facts);
  const moved = settle({ run, steps: [] }, facts);
  const { stage } = moved.run;
  if (stage === 'TEST') return moved;
  if (stage === 'COMPREHENSION_REVIEW' || stage === 'DELIVERY')
    return takeTransition(
      moved,
      stage === 'DELIVERY' ? 'delivery_needs_test' : 'evidence_insufficient',
      facts,
    );
  return forward(moved, facts);
}

/** All of the task's, unless some are named. */
export function chosenCriteria(
  { documents: { criteria } }: RunFacts,
  ids: readonly string[] | undefined,
): RunCriterion[] {
  const unknown = ids?.find((id) => !criteria.some((each) => each.id === id));
  if (unknown)
    throw new Refusal(
      'criterion-unknown',
      `This task has no criterion ${quote(unknown)}.`,
      `It has ${listed(
        criteria.map(({ id }) => id),
        12,
      )}.`,
    );
  return criteria.filter(({ id }) => !ids?.length || ids.includes(id));
}

export const checkBasis = (run: Run, { observed }: RunFacts, time: string) => ({
  time,
  code: observed.code,
  plan: planOf(run),
  paths: [...observed.paths],
});

/** Of output with its timings, dates, addresses and temporary paths taken out. */
export function digestOutput(output: string): string {
  const temporary = unique([os.tmpdir(), '/tmp', '/var/folders']).map((folder) =>
    folder.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'),
  );
  const steady = stripVTControlCharacters(output)
    .replace(new RegExp(`(?:${temporary.join('|')})[\\\\/][^\\s:'")]*`, 'g'), '')
    .replace(
      /\d{4}-\d\d-\d\d|\b\d\d?:\d\d:\d\d[.\d]*|(?<=T)\d\d:[\d:.]+|\b0x[0-9a-f]{6,}|\(node:\d+\)/gi,
      '',
    )
    .replace(
      /(?<![\w.])\d[\d.,]{0,20} ?(?:[mnµu]?s|m\d[\d.]*s|secs?|seconds?|min)\b|duration_ms:? [\d.]+/g,
      '',
    )
    .replace(/\s+/g, ' ');
  return sha256(steady).slice(0, 32);
}

/** Stores the result, goes back to the code if it failed, and brakes on the third repeat. */
export function recordCheck(run: Run, check: Check, facts: RunFacts): MovedRun {
  const stored = { run: { ...run, checks: [...run.checks, check], pending: undefined }, steps: [] };
  const moved =
    !check.passed && run.stage === 'TEST'
      ? takeTransition(stored, 'tests_failed_implementation', facts)
      : stored;
  const pattern = findRepeat(moved.run.checks, check);
  return pattern && !run.blocker
    ? { ...moved, run: { ...moved.run, blocker: { kind: 'brake', pattern, check: check.name } } }
    : moved;
}

/** Looks at the last three runs of one command, so that another command in between hides nothing. */
function findRepeat(checks: readonly Check[], last: Check): string | undefined {
  const three = checks
    .filter(({ name, source }) => name === last.name && source !== 'user')
    .slice(-3);
  const distinct = (of: (check: Check) => unknown) =>
    unique(three.map((check) => JSON.stringify(of(check)))).length;
  if (three.length < 3 || distinct(({ plan, exitCode, digest }) => [plan, exitCode, digest]) > 1)
    return undefined;
  // Passing again after an edit is a new result.
  if (last.passed)
    return distinct(({ code, criteria }) => [code, criteria]) === 1
      ? 'unchanged result'
      : undefined;
  return distinct(({ code }) => code) === 3 && distinct(({ paths }) => paths) === 1
    ? 'unchanged loop'
    : 'repeated failure';
}
