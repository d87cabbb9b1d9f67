import { Refusal } from '../base/errors';
import { listed } from '../base/prose';
import { CHOICES, type Decision } from './blockers';
import { granted } from './budget';
import { checkBasis, recordCheck } from './checks';
import { settle, takeTransition, type MovedRun } from './moves';
import type { Blocker, Run } from './record';
import { findRejection, isInScope } from './scope';
import { widened } from './scope-patterns';
import { contentAt, planOf, staleRecords, type RunFacts } from './standing';

export interface Resolution {
  readonly decision: Exclude<Decision, 'accept-history'>;
  readonly reason: string;
  /** For `expand`: globs to add, in place of the requested paths. */
  readonly paths?: readonly string[];
  readonly by: string;
  readonly time: string;
}

/** Applies what a person has decided. */
export function decide(run: Run, resolution: Resolution, facts: RunFacts): MovedRun {
  const { decision, paths = [] } = resolution;
  const { blocker } = run;
  if (!blocker && decision === 'expand' && paths.length > 0) {
    // Paths that a person adds unasked lift the rejections among them.
    const lifted = run.decisions
      .flatMap((each) => each.paths)
      .filter(
        (file) =>
          findRejection(run, file) && isInScope({ scope: { paths: [...paths], exact: [] } }, file),
      );
    return decideScope(run, { kind: 'scope', paths: lifted }, { ...resolution, decision }, facts);
  }
  if (!blocker || !CHOICES[blocker.kind].includes(decision))
    throw new Refusal(
      'decision-invalid',
      blocker
        ? `"${decision}" is not a valid decision for a ${blocker.kind} request.`
        : 'This run is not waiting for a decision.',
      blocker ? `Choose from ${listed(CHOICES[blocker.kind])}.` : 'See "specrill run status".',
    );

  const freed = { run: { ...run, blocker: undefined }, steps: [] };
  if (blocker.kind === 'brake') return freed;
  if (blocker.kind === 'budget')
    return decision === 'confirm'
      ? { ...freed, run: { ...freed.run, budget: granted(run.budget, blocker) } }
      : freed;
  if (blocker.kind === 'scope')
    return decideScope(
      freed.run,
      blocker,
      resolution as Resolution & { decision: 'expand' },
      facts,
    );
  // What the person was shown is no longer what is there, so their answer cannot be kept.
  if (staleRecords(run, facts).length > 0)
    return settle({ ...freed, steps: ['answer discarded because the work changed'] }, facts);
  if (blocker.kind === 'comprehension')
    return takeTransition(
      freed,
      decision === 'confirm'
        ? 'comprehension_passed'
        : decision === 'simplify'
          ? 'code_too_complex'
          : 'implementation_defect',
      facts,
    );
  const { instruction, criteria } = blocker;
  return recordCheck(
    freed.run,
    {
      ...checkBasis(run, facts, resolution.time),
      name: `by hand: ${instruction}`,
      source: 'user',
      passed: decision === 'confirm',
      exitCode: null,
      digest: '',
      tail: resolution.reason,
      criteria,
    },
    facts,
  );
}

function decideScope(
  run: Run,
  { paths, write, contents = {} }: Blocker & { kind: 'scope' },
  {
    decision,
    reason,
    by,
    paths: globs = [],
  }: Resolution & Pick<Run['decisions'][number], 'decision'>,
  facts: RunFacts,
): MovedRun {
  const allowed = write
    ? contents
    : Object.fromEntries(paths.map((file) => [file, contentAt(facts.observed, file)]));
  const decided = {
    ...run,
    decisions: [
      ...run.decisions,
      {
        decision,
        paths: [...paths, ...globs],
        write,
        plan: planOf(run),
        reason,
        by,
        ...(decision === 'allow-once' && { contents: allowed }),
      },
    ],
  };
  if (decision !== 'expand') return { run: decided, steps: [] };
  // A wider scope is a new plan, and what rested on the old one is gone.
  const { requirements, design } = run.records;
  const scope = widened(run.scope, globs, globs.length > 0 ? [] : paths);
  return settle(
    {
      run: {
        ...decided,
        scope,
        ...(design && { stage: 'TASKS', records: { requirements, design } }),
      },
      steps: [],
    },
    facts,
  );
}
