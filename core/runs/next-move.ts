import { CHOICES, describeBlocker } from './blockers';
import { findDocumentGap, settle } from './moves';
import type { Run } from './record';
import { actionOf } from './recovery';
import { currentChecks, findTestGap, staleRecords, type RunFacts } from './standing';
import { isLive } from './transitions';

export interface NextMove {
  readonly who: 'agent' | 'person';
  readonly why: string;
  readonly command: string;
}

/** The shortest legal way on. `check` and `finish` pass through the stages before them, so neither needs an `advance` first. */
export function nextMove(run: Run, facts: RunFacts): NextMove | null {
  const { task, blocker, budget } = run;
  const person = (why: string, flags: string): NextMove => ({
    who: 'person',
    why,
    command: `specrill run resolve ${task} ${flags} --reason <why>`,
  });
  const agent = (why: string, verb: string, rest = ''): NextMove => ({
    who: 'agent',
    why,
    command: `specrill run ${verb} ${task} --action ${actionOf(run)}${rest}`,
  });
  if (!isLive(run)) return null;
  if (facts.observed.isBaseLost)
    return {
      who: 'person',
      why: facts.observed.conflict ?? '',
      command: `specrill run cancel ${task} --reason <why>`,
    };
  if (facts.observed.conflict) return person(facts.observed.conflict, '--decision accept-history');
  if (blocker)
    return person(describeBlocker(blocker), `--decision <${CHOICES[blocker.kind].join('|')}>`);
  if (run.pending)
    return agent(
      'a check was started, and its result is not recorded',
      'check',
      ` -- ${run.pending.name}`,
    );

  const [stale] = staleRecords(run, facts);
  const settled = settle({ run, steps: [] }, facts).run;
  const gap = findDocumentGap(settled, facts);
  if (gap) return agent(`${gap}: write that first`, 'advance');
  const gate = currentChecks(run, facts.observed).find(
    ({ passed, source }) => !passed && source === 'gate',
  );
  const failing = gate && `the gate ${gate.name} failed on this code: fix that first`;
  const untested = findTestGap(run, facts);
  if (untested && budget.used >= budget.maxCommands)
    return person(
      'the run has used all of its commands, and a check with --reason asks for more',
      '--max-commands <n>',
    );
  // A run that was sent back to the code has current proofs until the code changes.
  const isSentBack = /^(?:IMPLEMENT|REFACTOR)$/.test(run.stage) && budget.used < budget.maxCommands;
  if (untested || isSentBack) {
    const why = (run.checks.length > 0 && untested) || 'make the change, then check it';
    return agent(
      failing ?? (stale ? `${stale.reason}, so check again` : why),
      'check',
      ' -- <command>',
    );
  }

  const finish =
    run.profile === 'light' || settled.stage === 'DELIVERY'
      ? 'finish the task with a summary'
      : 'finish the task with a summary that explains each changed part, for a person to confirm';
  const commit = facts.observed.uncommitted.length > 0 ? 'commit the change, then ' : '';
  return agent(failing ?? `${commit}${finish}`, 'finish', ' --summary <text>');
}
