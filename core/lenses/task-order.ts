import { maxBy, unique } from '../base/collections';
import type { Spec, Task } from '../specs/project';

export interface Step {
  readonly task: Task;
  /** The length of the longest chain that it waits for. */
  readonly depth: number;
  /** What it waits for, without what those wait for in turn. */
  readonly after: readonly Step[];
  readonly ancestors: ReadonlySet<Step>;
}

export interface TaskOrder {
  /** In number order. */
  readonly steps: readonly Step[];
  /** The longest chain, first task first. Empty when no task waits for another. */
  readonly critical: readonly Step[];
  /** The dependencies that the graph cannot show, as sentences. */
  readonly omitted: readonly string[];
}

export function orderTasks(spec: Spec): TaskOrder {
  const placed = new Map<Task, Step>();
  const entered = new Set<Task>();
  const omitted: string[] = [];

  function place(task: Task): Step {
    const known = placed.get(task);
    if (known) return known;
    entered.add(task);
    const direct = unique(
      task.edges.flatMap(({ target, written }) => {
        const isOwn = target?.spec === spec;
        if (isOwn && (placed.has(target) || !entered.has(target))) return [place(target)];
        const why = isOwn ? 'creates a cycle' : target ? 'is in another spec' : 'does not exist';
        omitted.push(`${task.shortId} depends on ${target?.shortId ?? written}, which ${why}.`);
        return [];
      }),
    );
    const implied = new Set(direct.flatMap(({ ancestors }) => [...ancestors]));
    const step = {
      task,
      depth: Math.max(0, ...direct.map(({ depth }) => depth + 1)),
      after: direct.filter((each) => !implied.has(each)),
      ancestors: new Set([...implied, ...direct]),
    };
    placed.set(task, step);
    return step;
  }

  const steps = spec.tasks.map(place);
  const critical: Step[] = [];
  for (let step = deepest(steps); step; step = deepest(step.after)) critical.unshift(step);
  return { steps, critical: critical.length > 1 ? critical : [], omitted: unique(omitted) };
}

const deepest = (steps: readonly Step[]) => maxBy(steps, ({ depth }) => depth);
