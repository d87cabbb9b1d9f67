import { excerpt } from '../base/prose';
import { CHOICES, describeBlocker } from './blockers';
import { findDocumentGap } from './moves';
import type { Run } from './record';
import { actionOf, type Recovery } from './recovery';
import { absoluteOf } from './scope';
import {
  currentChecks,
  findTestGap,
  proofsOf,
  staleRecords,
  unexplainedPaths,
  type RunFacts,
} from './standing';
import { isLive, RECORDS, TRANSITIONS } from './transitions';

/** All that a new session needs to go on. The CLI, MCP, the anchor and the views all show this one answer. */
export function reportOf(run: Run, facts: RunFacts, recovery?: Recovery) {
  const fields = fieldsOf(run, facts, recovery);
  return { ...fields, text: render(fields) };
}
export type RunReport = ReturnType<typeof reportOf>;

function fieldsOf(run: Run, facts: RunFacts, recovery: Recovery | undefined) {
  const { task, stage, budget, blocker } = run;
  const stale = isLive(run) ? staleRecords(run, facts) : [];
  return {
    task,
    stage,
    ...(run.unverified && { unverified: true }),
    profile: run.profile,
    revision: run.revision,
    action: actionOf(run),
    intent: run.intent,
    done: RECORDS.filter(
      (name) => run.records[name] && !stale.some(({ record }) => record === name),
    ),
    stale,
    criteria: proofsOf(run, facts),
    scope: run.scope.paths,
    decisions: run.decisions,
    changed: facts.observed.paths,
    uncommitted: facts.observed.uncommitted,
    unexplained: unexplainedPaths(run, facts.observed),
    budget: { ...budget, remaining: Math.max(0, budget.maxCommands - budget.used) },
    checks: run.checks.slice(-3).map(({ name, passed, exitCode, tail, code }) => ({
      name,
      passed,
      exitCode,
      tail,
      current: code === facts.observed.code,
    })),
    outOfScopeFiles: [
      ...unexplainedPaths(run, facts.observed),
      ...(blocker?.kind === 'scope' ? blocker.paths : []),
    ].map((file) => absoluteOf(run, file)),
    blocker: blocker
      ? { ...blocker, message: describeBlocker(blocker), choices: CHOICES[blocker.kind] }
      : null,
    conflict: facts.observed.conflict ?? null,
    transitions: Object.keys(TRANSITIONS[stage]),
    next: nextStep(run, facts),
    events: run.events.slice(-5).map(({ operation, time, note }) => ({ operation, time, note })),
    recovery,
  };
}

function nextStep(
  run: Run,
  facts: RunFacts,
): { who: 'agent' | 'person'; why: string; command: string } | null {
  const { task, stage, blocker, budget } = run;
  const person = (why: string, flags: string) => ({
    who: 'person' as const,
    why,
    command: `specrill run resolve ${task} ${flags} --reason <why>`,
  });
  const agent = (why: string, verb: string, rest = '') => ({
    who: 'agent' as const,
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
  if (stale) return agent(`${stale.reason}, so the run must return to an earlier stage`, 'advance');
  const gap = findDocumentGap(run, facts);
  if (gap) return agent(`${gap}: write that first`, 'advance');
  const untested =
    stage === 'IMPLEMENT' || stage === 'REFACTOR'
      ? 'make the change, then check it'
      : stage === 'TEST' && findTestGap(run, facts);
  if (untested && (stage === 'TEST' || findTestGap(run, facts)))
    return budget.used < budget.maxCommands
      ? agent(untested, 'check', ' -- <command>')
      : person('the run has used all of its commands', '--max-commands <n>');
  if (stage === 'COMPREHENSION_REVIEW')
    return agent('explain the change to a person', 'advance', ' --explain <text>');
  const gate = currentChecks(run, facts.observed).find(({ passed }) => !passed);
  if (gate && stage === 'DELIVERY')
    return agent(`the gate ${gate.name} failed on this code: fix that first`, 'advance');
  return stage === 'DELIVERY'
    ? agent('finish the task with a summary', 'advance', ' --summary <text>')
    : agent(`${stage} is complete`, 'advance');
}

function render(report: ReturnType<typeof fieldsOf>): string {
  const { intent, budget, next, recovery } = report;
  const line = (label: string, items: readonly string[]) =>
    items.length > 0 ? [`${label}: ${items.map((item) => excerpt(item, 400)).join('; ')}`] : [];
  return [
    `Run of ${report.task}: ${report.stage}${report.blocker ? ', blocked' : ''}${report.unverified ? ', not verified' : ''} (${report.profile} profile, revision ${report.revision})`,
    ...line('Request', [intent.request]),
    ...line('Out of scope', intent.outOfScope),
    ...line('Done', report.done),
    ...line(
      'Stale',
      report.stale.map(({ record, reason }) => `${record}, as ${reason}`),
    ),
    ...report.criteria.map(
      ({ id, text, proof, reason }) =>
        `  ${id} ${excerpt(text, 100)} [${proof}: ${excerpt(reason, 120)}]`,
    ),
    ...line(
      'Criteria at the start',
      intent.criteria
        .filter(
          ({ id, text }) => !report.criteria.some((now) => now.id === id && now.text === text),
        )
        .map(({ id, text }) => `${id} ${text}`),
    ),
    ...line('Scope', report.scope),
    ...line(
      'Decided',
      report.decisions.map(
        ({ decision, paths, reason }) => `${decision} ${paths.join(', ')} (${reason})`,
      ),
    ),
    ...line(
      'Last step',
      report.events
        .slice(-1)
        .map(({ note }) => note)
        .filter(Boolean),
    ),
    ...line('Changed', report.changed),
    ...line('Changed outside the scope', report.unexplained),
    `Budget: ${budget.remaining} of ${budget.maxCommands} commands left; full suite ${budget.allowFullSuite ? 'allowed' : 'not allowed'}; manual checks ${budget.allowManual ? 'allowed' : 'not allowed'}`,
    ...(recovery ? [`Recovery: ${recovery.class}. ${recovery.advice}`] : []),
    ...(next
      ? [
          `Next, for ${next.who === 'agent' ? 'the agent' : 'a person'}: ${excerpt(next.why, 2000)}`,
          `  ${next.command}`,
        ]
      : []),
  ].join('\n');
}
