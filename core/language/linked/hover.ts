import { unique } from '../../base/collections';
import { slice } from '../../base/text';
import { within } from '../../formats/sections';
import type { Criterion, Group } from '../../specs/criteria/criterion';
import { findGroup } from '../../specs/links';
import type { Spec, Task } from '../../specs/project';
import { describeProgress } from '../../specs/status';
import { proofOf, type ProofFacts } from '../../trace/proof/proof';
import { aboutProof, rows, words } from '../hover-parts';
import { citersOf, keyOf } from './citers';

export function aboutLinkedCriterion(
  spec: Spec,
  criterion: Criterion,
  proof: ProofFacts | undefined,
): string[] {
  const { tasks, summary } = citersOf(spec, criterion);
  const group = spec.groups.find(({ criteria }) => criteria.includes(criterion));
  return [
    heading(criterion.id, summary, group?.title ?? '', spec.id),
    words(criterion.text),
    rows(criterion.scenarios.map(({ name }) => `Scenario: ${words(name, 100)}`)),
    ...aboutProof(proofOf(spec, criterion, proof)),
    rows(tasks.map(taskRow)),
  ];
}

export function aboutGroup(spec: Spec, group: Group): string[] {
  const { tasks, summary } = citersOf(spec, group);
  return [
    heading(group.id, summary, spec.id),
    words(group.title),
    rows(group.criteria.map(linkedRow)) || words(firstParagraph(spec, group), 500),
    tasks.length > 0 ? `Tasks:\n${rows(tasks.map(taskRow))}` : '',
  ];
}

function firstParagraph({ body }: Spec, { span }: Group): string {
  const first = body && within(body.outline.blocks, span).find(({ kind }) => kind === 'paragraph');
  return first ? slice(body.text, first).replace(/\s+/g, ' ') : '';
}

export function aboutListedTask(task: Task): string[] {
  const { spec } = task;
  const stories = unique(
    spec.links.flatMap((link) => (link.task === task && findGroup(link.spec, link.id)) || []),
  ).filter(({ criteria }) => criteria.length === 0);
  return [
    heading(keyOf(task), describeProgress(task), spec.id),
    words(task.title),
    rows([
      ...stories.map(({ id, title }) => linkedRow({ id, text: title })),
      ...task.satisfies.flatMap((id) => spec.criteria.byId.get(id) ?? []).map(linkedRow),
    ]),
  ];
}

export const linkedRow = ({ id, text }: Pick<Criterion, 'id' | 'text'>): string =>
  `**${words(id)}**: ${words(text, 100)}`;

const taskRow = (task: Task) =>
  `${words(keyOf(task))} (${words(describeProgress(task))}): ${words(task.title, 80)}`;

const heading = (id: string, ...facts: string[]) =>
  [`**${words(id)}**`, ...facts.filter(Boolean).map((fact) => words(fact, 200))].join(' · ');
