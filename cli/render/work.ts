import { groupBy } from '../../core/base/collections';
import { excerpt } from '../../core/base/prose';
import type { Output } from '../../core/dispatch';
import type { SpecSummary, TaskSummary } from '../../core/dialects/flow/summaries';
import { describeSpecStatus } from '../../core/specs/status';
import { renderNextStep } from './next-step';

/** Each spec with its tasks beneath it. With no specs, the tasks alone. */
export function renderList(specs: readonly SpecSummary[], tasks: readonly TaskSummary[]): string {
  const bySpec = groupBy(tasks, ({ spec }) => spec);
  const lines =
    specs.length === 0
      ? tasks.map(taskLine)
      : specs.flatMap((spec) => [
          specLine(spec),
          ...(bySpec.get(spec.id) ?? []).map((task) => `  ${taskLine(task)}`),
        ]);
  const note = tasks.some(isInferred)
    ? [
        '',
        `* ${tasks.some((task) => isInferred(task) && task.effective_status === 'blocked') ? 'Blocked or done' : 'Done'} according to the committed files; this clone has no status of its own for the task.`,
      ]
    : [];
  const disagreements = tasks.flatMap(({ disagreement }) => disagreement ?? []);
  return (
    [...lines, ...note, ...(disagreements.length > 0 ? ['', ...disagreements] : [])].join('\n') ||
    'Nothing to list.'
  );
}

const isInferred = ({ status, effective_status }: TaskSummary) =>
  (effective_status === 'done' || effective_status === 'blocked') && status !== effective_status;

function specLine({
  id,
  title,
  status,
  retired,
  ready,
  broken,
  tasks,
  effective_done,
  format,
}: SpecSummary): string {
  const facts = [
    broken ? 'broken' : describeSpecStatus({ status, retired }),
    ...(ready && status === 'open' ? ['ready'] : []),
    ...(tasks > 0 ? [`${effective_done}/${tasks} done`] : []),
  ];
  return `${id}${format && title === id ? '' : `  ${excerpt(title)}`} (${facts.join(', ')})`;
}

const taskLine = (task: TaskSummary) =>
  `${`${excerpt(task.effective_status, 40)}${isInferred(task) ? '*' : ''}`.padEnd(11)}  ${task.id}  ${excerpt(task.title)}${task.optional ? ' (optional)' : ''}`;

export function renderStatus({
  flow_exists,
  formats,
  specs,
  effective_tasks,
  runs,
}: Output<'status'>): string {
  if (!flow_exists && !formats) return 'No .flow folder found in this folder or its parents.';
  const counts = (record: Record<string, number>) =>
    Object.entries(record)
      .map(([name, count]) => `${count} ${excerpt(name.replace('in_progress', 'in progress'))}`)
      .join(', ');
  return [
    `Specs: ${counts(specs)}`,
    `Tasks: ${counts(effective_tasks)}`,
    ...runs.map(({ id, paused }) => `Ralph run ${id} is ${paused ? 'paused' : 'unfinished'}`),
  ].join('\n');
}

export function renderShown(shown: Output<'show'>): string {
  const fields = Object.entries(shown).flatMap(([key, value]) => {
    const text =
      typeof value === 'string'
        ? value
        : Array.isArray(value) && key !== 'tasks' && key !== 'children'
          ? value.join(', ')
          : typeof value === 'object' || value === undefined
            ? ''
            : String(value);
    return text === '' ? [] : [`${key}: ${excerpt(text, 200)}`];
  });
  return [
    ...fields,
    ...('tasks' in shown && shown.tasks.length > 0 ? ['', renderList([], shown.tasks)] : []),
    ...('children' in shown && shown.children?.length
      ? ['', 'Children:', renderList(shown.children, [])]
      : []),
  ].join('\n');
}

export function renderReady({
  spec,
  ready,
  in_progress,
  blocked,
  waiting = [],
}: Output<'ready.tasks'>): string {
  return (
    [
      ...ready.map(({ id, title }) => `ready        ${id}  ${excerpt(title)}`),
      ...in_progress.map(
        ({ id, title, assignee }) =>
          `in_progress  ${id}  ${excerpt(title)} (${assignee ?? 'unclaimed'})`,
      ),
      ...blocked.map(
        ({ id, title, blocked_by }) =>
          `blocked      ${id}  ${excerpt(title)} (${excerpt(blocked_by.join(', '), 1000)})`,
      ),
      ...waiting.map(({ text }) => text),
    ].join('\n') || `${spec} has no unfinished task.`
  );
}

export const renderReadySpecs = ({ specs }: Output<'ready.specs'>): string =>
  specs
    .map(
      ({ id, ready, waiting = [] }) =>
        `${id}${ready ? '  ready' : ''}${waiting.map(({ text }) => ` ${text.slice(id.length)}`).join('')}`,
    )
    .join('\n') || 'No spec is open.';

const MAX_HOLDS = 10;

export function renderNext({ step, waiting = [] }: Output<'next'>): string {
  const holds = waiting.filter(({ text }) => !step.reason.includes(text));
  const more = holds.length - MAX_HOLDS;
  return [
    renderNextStep(step),
    ...(holds.length > 0 ? ['Waiting:'] : []),
    ...holds.slice(0, MAX_HOLDS).map(({ text }) => `  ${text}`),
    ...(more > 0 ? [`  And ${more} more: see "specrill brief --full".`] : []),
  ].join('\n');
}
