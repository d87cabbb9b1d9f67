import { Refusal } from '../base/errors';
import { quote } from '../base/prose';
import { describeBlocker } from './blockers';
import type { Run } from './record';
import {
  basisOf,
  findTestGap,
  describeRejection,
  staleRecords,
  unexplainedPaths,
  type RunFacts,
} from './standing';
import { forwardFrom, recordOf, RECORDS, STAGE_OF, TRANSITIONS, type Stage } from './transitions';

/** A run after some steps, and their names. */
export interface MovedRun {
  readonly run: Run;
  readonly steps: readonly string[];
}

/** Takes one transition, with no guard. Leaving a stage forwards makes its record; entering one clears it and all later ones. */
export function takeTransition({ run, steps }: MovedRun, via: string, facts: RunFacts): MovedRun {
  const to = Object.hasOwn(TRANSITIONS[run.stage], via) ? TRANSITIONS[run.stage][via] : undefined;
  if (!to)
    throw new Refusal(
      'transition-not-allowed',
      `${quote(via)} is not a transition from ${run.stage}.`,
      `Use ${Object.keys(TRANSITIONS[run.stage]).join(', ')}.`,
    );
  const stage = to === 'COMPREHENSION_REVIEW' && run.profile === 'light' ? 'DELIVERY' : to;
  const made = via === forwardFrom(run.stage) ? recordOf(run.stage) : undefined;
  const records = { ...run.records, ...(made && { [made]: basisOf(made, facts) }) };
  const reopened = recordOf(stage);
  const kept = RECORDS.slice(0, reopened && RECORDS.indexOf(reopened));
  return {
    run: {
      ...run,
      stage,
      records: Object.fromEntries(
        Object.entries(records).filter(([name]) => kept.some((each) => each === name)),
      ),
    },
    steps: [...steps, via],
  };
}

export function requireUnblocked(
  { blocker, task }: Run,
  { observed: { conflict, isBaseLost } }: RunFacts,
): void {
  if (conflict)
    throw new Refusal(
      'history-conflict',
      `${conflict}.`,
      `Restore it, or have a person run "specrill run ${isBaseLost ? `cancel ${task}` : `resolve ${task} --decision accept-history`}".`,
    );
  if (blocker)
    throw new Refusal(
      'run-blocked',
      `The run waits for a person. ${describeBlocker(blocker)}`,
      'Ask them to answer it in the Inbox, or with "specrill run resolve".',
    );
}

/** Goes back to the earliest stage whose record is stale, and on through the stages that the text already completes. */
export function settle(start: MovedRun, facts: RunFacts): MovedRun {
  let moved = start;
  const [stale] = staleRecords(moved.run, facts);
  if (stale) {
    const exits = Object.entries(TRANSITIONS[moved.run.stage]);
    // No transition leads straight back to the plan.
    const target: Stage = stale.record === 'plan' ? 'DESIGN' : STAGE_OF[stale.record];
    moved = takeTransition(moved, exits.find(([, to]) => to === target)?.[0] ?? '', facts);
  }
  while (isWriting(moved.run) && !findDocumentGap(moved.run, facts))
    moved = takeTransition(moved, forwardFrom(moved.run.stage) ?? '', facts);
  return moved;
}

const isWriting = ({ stage }: Run) =>
  stage === 'REQUIREMENTS' || stage === 'DESIGN' || stage === 'TASKS';

export function findDocumentGap(run: Run, { documents }: RunFacts): string | undefined {
  const name = recordOf(run.stage);
  if (name !== 'requirements' && name !== 'design' && name !== 'plan') return undefined;
  return (
    documents.gaps[name] ??
    (name === 'plan' && run.scope.paths.length === 0
      ? 'the task has no "**Touches:**" or "**Files:**" paths'
      : undefined)
  );
}

/** Takes the forward transition if its guard holds. Where a person must decide, the run is blocked instead. */
export function forward(moved: MovedRun, facts: RunFacts, explanation?: string): MovedRun {
  const { run, steps } = moved;
  const gap = findDocumentGap(run, facts);
  if (gap)
    throw new Refusal(
      'stage-incomplete',
      `${run.stage} is not complete: ${gap}.`,
      'Write that in the spec or task, then advance.',
    );
  const unexplained = isWriting(run) ? [] : unexplainedPaths(run, facts.observed);
  const rejection = describeRejection(run, unexplained);
  if (rejection)
    throw new Refusal('path-rejected', rejection, 'Restore those files, then advance.');
  if (unexplained.length > 0)
    return { run: { ...run, blocker: { kind: 'scope', paths: unexplained } }, steps };

  const untested =
    run.stage === 'TEST' || run.stage === 'DELIVERY' ? findTestGap(run, facts) : undefined;
  if (untested)
    throw new Refusal(
      'tests-not-current',
      `${untested}.`,
      `Run "specrill run check ${run.task} -- <command>".`,
    );
  if (run.stage !== 'COMPREHENSION_REVIEW')
    return takeTransition(moved, forwardFrom(run.stage) ?? '', facts);
  if (!explanation?.trim())
    throw new Refusal(
      'explanation-missing',
      'A person has to confirm that they understand the change.',
      'Advance with --explain, saying what each changed part does.',
      { next: 'Have the agent explain each changed part, and confirm that in the Inbox.' },
    );
  return {
    run: { ...run, blocker: { kind: 'comprehension', explanation: explanation.trim() } },
    steps,
  };
}

export interface Advance {
  /** A transition id. Without it, the run goes forward, or back to whatever is stale. */
  readonly via?: string;
  readonly reason?: string;
  readonly explain?: string;
}

export function advance(run: Run, { via, reason, explain }: Advance, facts: RunFacts): MovedRun {
  requireUnblocked(run, facts);
  const start = { run, steps: [] };
  if (via !== undefined && via !== forwardFrom(run.stage)) {
    const moved = takeTransition(start, via, facts);
    if (!reason?.trim())
      throw new Refusal(
        'reason-empty',
        'Returning to an earlier stage requires a reason.',
        'Say what you found, with --reason.',
      );
    return moved;
  }
  const [stale] = staleRecords(run, facts);
  if (stale && via)
    throw new Refusal(
      'record-stale',
      `The ${stale.record} record is stale: ${stale.reason}.`,
      `Run "specrill run advance ${run.task}" to go back to it.`,
    );
  const settled = settle(start, facts);
  return settled.steps.length > 0 ? settled : forward(start, facts, explain);
}
