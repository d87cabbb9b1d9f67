import { h, type Child } from 'hastscript';
import { groupBy, unique } from '../base/collections';
import { coverageOf } from '../specs/coverage';
import { isDangling } from '../specs/links';
import { writtenAt } from '../specs/listed-tasks';
import type { Spec } from '../specs/project';
import { describeStatus, isDone } from '../specs/status';
import { proofOf, type ProofFacts } from '../trace/proof/proof';
import type { Place } from '../workspace/source-file';
import { taskLink } from './criteria';
import { chip, table, toSource, type Counter, type Part } from './page';
import { proofChip, proofCounters, proofNote } from './proof';
import { exactProse } from './prose';
import { STATUS_TONES } from './task-graph';

// The lens of a spec that keeps no records. Its tasks are a list, so they have no graph.

export const listedParts = (spec: Spec, facts: ProofFacts): Part[] => [
  { title: 'Criteria', content: criteriaList(spec, facts) },
  ...(spec.tasks.length > 0 ? [{ title: 'Tasks', content: taskTable(spec) }] : []),
];

export function listedCounters(spec: Spec, facts: ProofFacts): Counter[] {
  const { tasks } = spec;
  const all = coverageOf(spec);
  const cited = all.filter((each) => each.tasks.length > 0).length;
  const open = spec.questions.filter(({ status }) => status === 'open').length;
  return [
    { label: 'Criteria', value: all.length },
    ...(spec.supports('coverage') && tasks.length > 0
      ? [{ label: 'Criteria with a task', value: `${cited}/${all.length}` }]
      : []),
    ...(tasks.length > 0
      ? [{ label: 'Tasks done', value: `${tasks.filter(isDone).length}/${tasks.length}` }]
      : []),
    ...proofCounters(all.map(({ criterion }) => proofOf(spec, criterion, facts))),
    ...(open > 0 ? [{ label: 'Open questions', value: open, tone: 'warning' as const }] : []),
  ];
}

const toPlace = ({ file, span }: Place) => toSource(file.path, file.lines.rangeOf(span).start.line);

function criteriaList(spec: Spec, facts: ProofFacts): Child {
  const rows = coverageOf(spec).flatMap(({ criterion, tasks }) => {
    const place = spec.placeOf(criterion);
    if (!place) return [];
    const proof = proofOf(spec, criterion, facts);
    const written = writtenAt({ file: place.file, span: criterion.span });
    // One that is a heading has a name for its id, and its scenarios beneath it.
    const isNamed = written.startsWith('#');
    return h('li', [
      h('a.rid', { ...toPlace(place), ariaLabel: criterion.id }, isNamed ? '§' : criterion.id),
      h(
        '.text',
        isNamed ? h('p', h('strong', criterion.id)) : null,
        exactProse(isNamed ? written.replace(/^.*/, '') : criterion.text, place.file.path),
        tasks.length > 0
          ? h(
              'p.note',
              'Tasks: ',
              tasks.flatMap((task) => [taskLink(task, task.key), ' ']),
            )
          : null,
        proofNote(proof),
      ),
      h('.chips', [
        tasks.length === 0 && spec.supports('coverage') && spec.tasks.length > 0
          ? chip('no task', 'warning')
          : null,
        proofChip(proof),
      ]),
    ]);
  });
  return rows.length > 0 ? h('ul.criteria', rows) : h('p.note', 'No criteria were found.');
}

function taskTable(spec: Spec): Child {
  const byTask = groupBy(spec.links, ({ task }) => task);
  const canJudge = spec.criteria.all.length > 0;
  const rows = spec.tasks.map((task) => {
    const links = (byTask.get(task) ?? []).filter((link) => !link.isLoose || !isDangling(link));
    const unknown = unique(
      links.filter((link) => canJudge && isDangling(link)).map(({ id }) => id),
    );
    const known = links.filter(({ id }) => !unknown.includes(id));
    const ranges = known
      .filter((link) => !known.some(({ from }) => from === link))
      .map(({ id, from }) => (from ? `${from.id}–${id}` : id === '*' ? 'all' : id));
    return h('tr', [
      h('th', { scope: 'row' }, taskLink(task, task.entry?.key ?? '–')),
      h('td', task.isParent ? h('strong', task.title) : task.title),
      h('td', [
        chip(describeStatus(task), STATUS_TONES[task.progress.status]),
        task.entry?.isOptional ? chip('optional') : null,
      ]),
      h(
        'td',
        unique(ranges).join(', '),
        ' ',
        unknown.map((id) => chip(`${id} is not defined`, 'bad')),
      ),
    ]);
  });
  return table('Tasks', ['Id', 'Task', 'Status', 'Cites'], rows);
}
