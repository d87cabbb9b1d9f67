import { excerpt } from '../base/prose';
import { CHOICES, describeBlocker } from './blockers';
import { nextMove } from './next-move';
import type { Run } from './record';
import { actionOf, type Recovery } from './recovery';
import { absoluteOf } from './scope';
import { proofsOf, staleRecords, unexplainedPaths, type RunFacts } from './standing';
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
    next: nextMove(run, facts),
    events: run.events.slice(-5).map(({ operation, time, note }) => ({ operation, time, note })),
    recovery,
  };
}

const line = (label: string, items: readonly string[]) =>
  items.length > 0 ? [`${label}: ${items.map((item) => excerpt(item, 400)).join('; ')}`] : [];

function render(report: ReturnType<typeof fieldsOf>): string {
  const { intent } = report;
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
    ...standingOf(report),
  ].join('\n');
}

/** The lines of a report that repeat nothing of the task or its spec. */
export function standingOf(report: ReturnType<typeof fieldsOf>): string[] {
  const { budget, next, recovery } = report;
  const allowed = (is: boolean) => (is ? 'allowed' : 'only with --reason');
  return [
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
    `Budget: ${budget.remaining} of ${budget.maxCommands} commands left; full suite ${allowed(budget.allowFullSuite)}; manual checks ${allowed(budget.allowManual)}`,
    ...(recovery ? [`Recovery: ${recovery.class}. ${recovery.advice}`] : []),
    ...(next
      ? [
          `Next, for ${next.who === 'agent' ? 'the agent' : 'a person'}: ${excerpt(next.why, 2000)}`,
          `  ${next.command}`,
        ]
      : []),
  ];
}
