import type { Element } from 'hast';
import { h } from 'hastscript';
import { counted } from '../../base/prose';
import { proofLabel } from '../../trace/proof/looks';
import type { Card, CardTask, Column } from '../model';
import { button, chip, folding, heading, link, nameOf, type Host } from './parts';

const ROWS_SHOWN = 4;

const shareOf = ({ cards }: Column) => Math.min(4, Math.ceil(cards.length / ROWS_SHOWN));

/** A full column is wider, and sets its cards side by side. An empty one is a narrow lane, unless there is room. */
export const board = (host: Host, columns: readonly Column[]): Element =>
  h(
    '.board',
    { className: columns.reduce((sum, each) => sum + shareOf(each), 0) <= 3 ? 'roomy' : undefined },
    columns.map(({ name, label, cards }) =>
      h(
        'section.column',
        {
          className: [name, ...(cards.length > 0 ? [] : ['empty'])],
          dataGroup: true,
          ariaLabel: label,
          style: `--share: ${shareOf({ name, label, cards })}`,
        },
        heading('h3', label, cards.length),
        folding(
          name,
          'cards',
          ROWS_SHOWN,
          cards.map((each) => card(host, each, label)),
        ),
      ),
    ),
  );

function card(host: Host, spec: Card, stage: string): Element {
  const { id, shortId, title, target, state, reason, holders } = spec;
  const name = { className: 'title', title: nameOf(spec), dataKey: `card ${id}`, dataStop: true };
  return h('li.card', { dataItem: `${id} ${stage}`, dataSpec: true }, [
    h(
      'p.top',
      title === undefined ? null : h('span.id', shortId),
      ' ',
      chip(state, 'stage', reason),
    ),
    link(host, target, name, title ?? shortId),
    ' ',
    tasks(host, spec),
    ' ',
    criteria(spec),
    ' ',
    holders.length > 0 ? h('p.holder', 'Held by ', h('b', holders.join(', '))) : null,
    ' ',
    step(host, spec),
  ]);
}

const TASK_MARKS: Record<CardTask['status'], string> = {
  done: '●',
  in_progress: '◐',
  blocked: '⊘',
  todo: '○',
  retired: '–',
  unknown: '?',
};

function tasks(host: Host, { id, tasks: all }: Card): Element | null {
  if (all.length === 0) return null;
  const count = (status: string) => all.filter((task) => task.status === status).length;
  const parts = Object.keys(TASK_MARKS).map((status) => [status, count(status)] as const);
  return h('details.tasks', { dataKey: `tasks ${id}` }, [
    h('summary.measure', { dataKey: `summary ${id}` }, [
      h('span', `${count('done')} of ${counted(all.length, 'task')}`),
      meter(parts),
    ]),
    h(
      'ul',
      all.map((task) =>
        h('li', { className: task.status }, [
          h(
            'span.mark',
            { role: 'img', ariaLabel: task.state, title: task.state },
            TASK_MARKS[task.status],
          ),
          link(
            host,
            task.target,
            { dataKey: `task ${task.id}` },
            h('span.id', task.key),
            ` ${task.title} `,
          ),
        ]),
      ),
    ),
  ]);
}

const PROOFS = ['passing', 'claimed', 'stale', 'failing', 'none'] as const;

function criteria({ proofs, unnumbered, tasks: planned }: Card): Element | null {
  const total = PROOFS.reduce((sum, proof) => sum + proofs[proof], unnumbered);
  if (total === 0) return null;
  const legend = [
    ...PROOFS.filter((proof) => proof !== 'none' && proofs[proof] > 0).map((proof) =>
      h('span', { className: proof }, proofLabel(proof).replace(' ', ` ${proofs[proof]} `), ' '),
    ),
    ...(unnumbered > 0 ? [h('span', `${unnumbered} unnumbered`)] : []),
  ];
  return h('.criteria', [
    h('p.measure', [
      h('span', counted(total, 'criterion', 'criteria')),
      // Before there is a plan, an empty meter would say nothing.
      planned.length > 0 || proofs.none + unnumbered < total
        ? meter(PROOFS.map((proof) => [proof, proofs[proof] + (proof === 'none' ? unnumbered : 0)]))
        : null,
    ]),
    ' ',
    legend.length > 0 ? h('p.legend', legend) : null,
  ]);
}

/** The words beside it say the same, so a screen reader skips it. */
const meter = (parts: readonly (readonly [string, number])[]) =>
  h(
    'span.meter',
    { ariaHidden: 'true' },
    parts.flatMap(([className, count]) =>
      count > 0 ? [h('i', { className, style: `flex-grow: ${count}` })] : [],
    ),
  );

function step(host: Host, { id, step: next }: Card): Element | null {
  if (!next) return null;
  const { label, who, reason, line } = next;
  // A line would otherwise break at the hyphen of an id.
  const unbroken = label
    .split(' ')
    .flatMap((word) => [' ', h('span.word', word)])
    .slice(1);
  const words = [h('span', unbroken), ' ', h('span.who', who === 'agent' ? 'agent' : 'you')];
  if (host.kind === 'editor')
    return button(host, `step ${id}`, next, { className: `step ${who}`, title: reason }, words);
  return h('details.next', [
    h('summary.step', { className: who }, words),
    h('p', { dataUnsought: true }, reason),
    h('code', { dataUnsought: true }, line),
  ]);
}
