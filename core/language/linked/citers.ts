import { unique } from '../../base/collections';
import type { Criterion, Group } from '../../specs/criteria/criterion';
import { openChangesOf } from '../../specs/deltas/targets';
import type { Link, Spec, Task } from '../../specs/project';
import { linksCiting } from './names';

/** What is to be done about a criterion or a group. */
export interface Citers {
  readonly tasks: readonly Task[];
  /** Of its spec's tasks, and of the open changes to it. */
  readonly links: readonly Link[];
  /** Such as "1 of 2 tasks done" or "modified by add-cart". Empty if nothing cites it. */
  readonly summary: string;
}

export function citersOf(spec: Spec, subject: Criterion | Group): Citers {
  const homes = spec.supports('deltas') ? openChangesOf(spec.project) : [spec];
  const links = homes
    .flatMap((home) => linksCiting(home, spec, subject))
    .filter(({ task, delta }) => task ?? delta);
  const tasks = unique(links.flatMap(({ task }) => task ?? []));
  const done = tasks.filter(({ progress }) => progress.status === 'done').length;
  const share = `${done} of ${tasks.length} ${tasks.length === 1 ? 'task' : 'tasks'} done`;
  const changes = links.flatMap(({ delta }) => (delta ? `${delta.kind} by ${delta.spec.id}` : []));
  return { tasks, links, summary: tasks.length > 0 ? share : unique(changes).join(', ') };
}

/** As its list has it. */
export const keyOf = ({ entry, id }: Task): string => entry?.key ?? id;
