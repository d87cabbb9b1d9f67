import { listed, shortCommit } from '../base/prose';
import type { LoggedCommit } from '../history/messages';
import type { Term } from '../knowledge/glossary/glossary';
import { citesCriterion } from '../specs/citations/commit-citations';
import { coverageOf, coverageOfCriterion, shownState } from '../specs/coverage';
import type { Criterion } from '../specs/criteria/criterion';
import { renderDifference } from '../specs/deltas/difference';
import { describeFreeze, findFreeze } from '../specs/freeze/freeze';
import type { History } from '../specs/freeze/history';
import type { Spec, Task } from '../specs/project';
import { specBlockers, taskBlockers } from '../specs/readiness';
import { describeProgress, describeSpecStatus, isSettled } from '../specs/status';
import { proofLabel } from '../trace/proof/looks';
import { proofOf, type ProofFacts } from '../trace/proof/proof';
import { aboutProof, MAX_ROWS, rows, words } from './hover-parts';
import { aboutKnowledge } from './knowledge-names';
import { aboutGroup, aboutLinkedCriterion, aboutListedTask, linkedRow } from './linked/hover';
import type { Reference, Target } from './targets';

/** What git says about the spec under the caret. */
export interface HoverFacts {
  readonly history: History;
  /** Those whose message names the spec. */
  readonly commits: readonly LoggedCommit[];
  readonly proof?: ProofFacts;
}

/** Markdown. */
export function renderHover({ targets, delta }: Reference, facts: HoverFacts): string {
  const difference = delta && renderDifference(delta);
  if (difference) return difference;
  const criteria = targets.filter((target) => target.kind === 'criterion');
  if (criteria.length > 1)
    return rows(criteria.map(({ spec, criterion }) => criterionRow(spec, criterion, facts)));
  return targets
    .slice(0, MAX_ROWS)
    .map((target) => paragraphsOf(target, facts).filter(Boolean).join('\n\n'))
    .join('\n\n---\n\n');
}

function paragraphsOf(target: Target, facts: HoverFacts): string[] {
  switch (target.kind) {
    case 'criterion':
      return target.spec.supports('records')
        ? aboutCriterion(target.spec, target.criterion, facts)
        : aboutLinkedCriterion(target.spec, target.criterion, facts.proof);
    case 'group':
      return aboutGroup(target.spec, target.group);
    case 'spec':
      return aboutSpec(target.spec);
    case 'task':
      return target.task.entry ? aboutListedTask(target.task) : aboutTask(target.task, facts);
    case 'global':
      return [`**${target.criterion.id}** · applies to every spec`, words(target.criterion.text)];
    case 'term':
      return aboutTerm(target.term);
    case 'knowledge':
      return aboutKnowledge(target);
  }
}

function aboutCriterion(
  spec: Spec,
  criterion: Criterion,
  { history, commits, proof }: HoverFacts,
): string[] {
  const { id, text, source } = criterion;
  const coverage = coverageOfCriterion(spec, criterion);
  const { tasks } = coverage;
  const change = coverage.changes.at(-1);
  const freeze = findFreeze(spec, history);
  const frozen = freeze?.baseline.find((each) => each.id === id);
  const citing = commits.filter((commit) => citesCriterion(commit, spec, id));
  const since =
    frozen?.commit && frozen.commit !== freeze?.commit
      ? ` since ${shortCommit(frozen.commit)}`
      : '';
  return [
    [`**${id}**`, shownState(coverage), ...(source ? [words(source)] : []), spec.id].join(' · '),
    words(text),
    ...aboutProof(proofOf(spec, criterion, proof)),
    change ? `${change.task.id} was done against: ${words(change.before)}` : '',
    rows(
      tasks.map(
        (task) => `${task.id} (${words(describeProgress(task))}): ${words(task.title, 80)}`,
      ),
    ),
    !freeze
      ? 'Not frozen: it can still be renumbered.'
      : frozen
        ? `Frozen${since}: ${describeFreeze(freeze).replace('it', 'the spec')}.`
        : 'New in a frozen spec: its number is fixed once it is committed.',
    frozen && frozen.text !== text && frozen.text !== change?.before
      ? `Earlier wording: ${words(frozen.text)}`
      : '',
    citing.length > 0
      ? `Cited by:\n${rows(citing.map((commit) => `${shortCommit(commit.id)} ${words(commit.subject, 80)}`))}`
      : '',
  ];
}

function criterionRow(spec: Spec, criterion: Criterion, facts: HoverFacts): string {
  if (!spec.supports('records')) return linkedRow(criterion);
  const state = shownState(coverageOfCriterion(spec, criterion));
  const proof = proofLabel(proofOf(spec, criterion, facts.proof).proof);
  return `**${criterion.id}** (${state}${proof && `, ${proof}`}): ${words(criterion.text, 100)}`;
}

function aboutSpec(spec: Spec): string[] {
  const live = coverageOf(spec).filter(({ state }) => state !== 'retired');
  const share = (done: number, all: number, noun: string) =>
    all > 0 ? [`${done} of ${all} ${noun} done`] : [];
  const facts = [
    spec.broken ? 'broken: its sidecar cannot be read' : words(describeSpecStatus(spec)),
    ...(spec.ready && !spec.done ? ['ready'] : []),
    ...share(
      spec.tasks.filter((task) => task.progress.status === 'done').length,
      spec.tasks.length,
      'tasks',
    ),
    ...share(live.filter(({ state }) => state === 'done').length, live.length, 'criteria'),
    ...[spec.issue?.identifier ?? []].flat().map((alias) => words(alias)),
  ];
  const parked = spec.done ? [] : spec.questions.filter(({ status }) => status === 'open');
  return [
    `**${spec.id}**: ${words(spec.title)}`,
    facts.join(' · '),
    waitsFor(spec.done ? [] : specBlockers(spec)),
    parked.length > 0 ? `Parked by:\n${rows(parked.map(({ text }) => words(text, 100)))}` : '',
  ];
}

function aboutTask(task: Task, facts: HoverFacts): string[] {
  const { status } = task.progress;
  const { assignee, blockedReason: reason } = task;
  const { spec } = task;
  return [
    `**${task.id}**: ${words(task.title)}`,
    words(describeProgress(task)) +
      (assignee && !isSettled(task) ? ` · claimed by ${words(assignee)}` : ''),
    status === 'blocked' && reason ? `Blocked: ${words(reason)}` : '',
    waitsFor(isSettled(task) ? [] : [...taskBlockers(task), ...specBlockers(spec)]),
    rows(
      task.satisfies
        .flatMap((id) => spec.criteria.byId.get(id) ?? [])
        .map((criterion) => criterionRow(spec, criterion, facts)),
    ),
  ];
}

function aboutTerm({ name, definition, avoid, relatesTo }: Term): string[] {
  const line = (label: string, items: readonly string[]) =>
    items.length > 0 ? `${label}: ${words(items.join(', '))}` : '';
  return [
    `**${words(name)}** · glossary`,
    words(definition),
    line('Avoid', avoid),
    line('Relates to', relatesTo),
  ];
}

const waitsFor = (ids: readonly string[]) =>
  ids.length > 0 ? `Waits for ${words(listed(ids))}.` : '';
