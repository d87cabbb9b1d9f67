import type { Element } from 'hast';
import { h, s, type Child } from 'hastscript';
import { counted, excerpt } from '../base/prose';
import type { Progress, Spec, Task } from '../specs/project';
import { describeStatus } from '../specs/status';
import { CARD, layOutGraph, type Point } from './graph-layout';
import { scrolling, toSource, type Tone } from './page';
import { orderTasks, type Step } from './task-order';

/** Each task keeps the set of all that it waits for. */
const MAX_TASKS = 300;

export function taskGraph(spec: Spec): Child {
  if (spec.tasks.length > MAX_TASKS)
    return h('p.flag', `The graph is not shown for more than ${MAX_TASKS} tasks. Split the spec.`);
  const order = orderTasks(spec);
  const { critical, omitted } = order;
  const { width, height, cards, arrows, stages } = layOutGraph(order);
  const isCritical = (step: Step) => critical.includes(step);
  const isGrouped = stages.length > 0;
  const drawing = s(
    'svg.graph',
    { width, height, viewBox: `0 0 ${width} ${height}`, className: width > 700 ? 'wide' : null },
    s('defs', arrowHead('plain'), arrowHead('critical')),
    stages.map(({ y, height, tasks }, index) =>
      s('g.stage', [
        s('rect', { y, width, height, rx: 8 }),
        s('text', { x: 12, y: y + 30 }, `Stage ${index + 1}`),
        s('text.small', { x: 12, y: y + 47 }, counted(tasks, 'task')),
      ]),
    ),
    arrows.map(({ from, to, points }) => {
      const kind = critical[to.depth - 1] === from && isCritical(to) ? 'critical' : 'plain';
      const d = `M${points.map(({ x, y }) => `${Math.round(x)} ${Math.round(y)}`).join('L')}`;
      return s('path.arrow', { className: kind, d, markerEnd: `url(#head-${kind})` });
    }),
    cards.map((each) => card(each, isCritical(each.step), isGrouped)),
  );
  const path = critical.map(({ task }) => task.shortId).join(' → ');
  return [
    critical.length > 0
      ? h('p.path', h('strong', `Critical path, ${counted(critical.length, 'task')}:`), ` ${path}`)
      : h('p.note', 'No task waits for another.'),
    scrolling('Task graph', drawing),
    omitted.map((sentence) => h('p.flag', sentence)),
  ];
}

export const STATUS_TONES: Record<Progress['status'], Tone> = {
  todo: 'muted',
  in_progress: 'active',
  blocked: 'bad',
  done: 'good',
  retired: 'muted',
  unknown: 'warning',
};

export const toTask = ({ body, sidecar, entry }: Task) =>
  entry
    ? toSource(entry.file.path, entry.file.lines.rangeOf(entry.span).start.line)
    : toSource((body ?? sidecar)?.path ?? '');

const arrowHead = (kind: string) =>
  s(
    'marker',
    {
      id: `head-${kind}`,
      markerUnits: 'userSpaceOnUse',
      markerWidth: 9,
      markerHeight: 8,
      refX: 8,
      refY: 4,
      orient: 'auto',
    },
    s('path.head', { className: kind, d: 'M0 0L9 4L0 8z' }),
  );

function card(
  { step, x, y }: Point & { step: Step },
  critical: boolean,
  grouped: boolean,
): Element {
  const { task, after } = step;
  const { status } = task.progress;
  const state = describeStatus(task);
  const waits = after.length > 0 ? `after ${after.map(({ task }) => task.number).join(', ')}` : '';
  const facts = [grouped ? waits : '', task.satisfies.join(' ')].filter(Boolean).join(' · ');
  const label = [
    `${task.shortId} ${task.title}`,
    state,
    waits,
    task.satisfies.join(' '),
    critical ? 'critical path' : '',
  ];
  return s(
    'a.task',
    {
      ...toTask(task),
      className: [STATUS_TONES[status], ...(critical ? ['critical'] : [])],
      transform: `translate(${Math.round(x)} ${Math.round(y)})`,
    },
    s('title', label.filter(Boolean).join('; ')),
    s('rect', { ...CARD, rx: 6 }),
    // Only the browser knows how wide a text is in the reader's font, and it wraps no SVG text.
    s('foreignObject', CARD, [
      h('.card', [
        h('span.id', task.shortId.length > 14 ? `.${task.number}` : task.shortId),
        h('span.state', state),
        h('span.name', task.title),
        h('span.small', wholeWords(facts)),
      ]),
    ]),
  );
}

/** Half of an id would read as another id. */
const wholeWords = (text: string) => excerpt(text, 26).replace(/ \S*…$/, ' …');
