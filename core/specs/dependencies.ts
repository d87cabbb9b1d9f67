import { groupBy } from '../base/collections';
import { Refusal } from '../base/errors';
import { cycleFinder } from '../base/graph';
import type { Edge, Spec, Task } from './project';

const targetsOf = <T>(edges: readonly Edge<T>[]) => edges.flatMap(({ target }) => target ?? []);

/** The specs that depend directly on this one, and that it waits for in turn. */
export const specsClosingCycle = (spec: Spec): readonly Spec[] =>
  spec.project.derive(specCycles)(spec);

export const tasksClosingCycle = (task: Task): readonly Task[] =>
  task.spec.project.derive(taskCycles)(task);

const specCycles = () => cycleFinder((spec: Spec) => targetsOf(spec.edges));
const taskCycles = () => cycleFinder((task: Task) => targetsOf(task.edges));

/** The task itself, and every task of its spec that waits for it, directly or through any other. */
export function waitingFor(task: Task): ReadonlySet<Task> {
  const reached = new Set(task.spec.tasks);
  const links: { from: Task; to: Task }[] = [];
  for (const from of reached)
    for (const to of targetsOf(from.edges)) {
      reached.add(to);
      links.push({ from, to });
    }
  const linksInto = groupBy(links, ({ to }) => to);
  const waiting = new Set([task]);
  for (const each of waiting) for (const { from } of linksInto.get(each) ?? []) waiting.add(from);
  return waiting;
}

/** The shortest chain of dependencies from `from` to `to`, with both ends. */
export function findChain<T>(
  from: T,
  to: T,
  edgesOf: (node: T) => readonly Edge<T>[],
): T[] | undefined {
  const cameFrom = new Map<T, T | undefined>([[from, undefined]]);
  for (const node of cameFrom.keys()) {
    if (node === to) {
      const chain: T[] = [];
      for (let step: T | undefined = node; step !== undefined; step = cameFrom.get(step))
        chain.push(step);
      return chain.reverse();
    }
    for (const { target } of edgesOf(node))
      if (target !== undefined && !cameFrom.has(target)) cameFrom.set(target, node);
  }
  return undefined;
}

export function refuseCycle<T extends { id: string; edges: readonly Edge<T>[] }>(
  node: T,
  on: T,
): void {
  const chain = findChain(on, node, ({ edges }) => edges);
  if (node === on)
    throw new Refusal('dependency-cycle', `${node.id} cannot depend on itself.`, 'Name another.');
  if (chain)
    throw new Refusal(
      'dependency-cycle',
      `That would close a cycle: ${[node, ...chain].map(({ id }) => id).join(' → ')}.`,
      'Remove one of the other dependencies first.',
    );
}
