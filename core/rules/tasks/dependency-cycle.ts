import { chained } from '../../base/prose';
import { findChain, specsClosingCycle, tasksClosingCycle } from '../../specs/dependencies';
import { compareSpecIds } from '../../specs/ids';
import type { Edge, Spec, Task } from '../../specs/project';
import type { Report, Rule } from '../engine/rule';

export const dependencyCycle: Rule = {
  id: 'dependency-cycle',
  severity: 'error',
  summary: 'Specs or tasks wait for each other.',
  needs: 'nothing',
  *check({ spec }) {
    yield* cyclesFrom(spec, compareSpecs, specsClosingCycle);
    for (const task of spec.tasks) yield* cyclesFrom(task, compareTasks, tasksClosingCycle);
  },
};

/** Of one cycle, each with a related place and a fix. */
const MAX_STEPS = 50;

const compareSpecs = (a: Spec, b: Spec) => compareSpecIds(a.id, b.id);
const compareTasks = (a: Task, b: Task) =>
  (a.spec === b.spec ? 0 : compareSpecs(a.spec, b.spec)) || a.number - b.number;

/**
 * A cycle is reported once, at its earliest member. That member's edge points forward, which is
 * rare and the likeliest mistake, so most edges need no search at all.
 */
function* cyclesFrom<T extends { id: string; edges: readonly Edge<T>[] }>(
  node: T,
  compare: (a: T, b: T) => number,
  closing: (node: T) => readonly T[],
): Generator<Report> {
  const notEarlier = (from: T) =>
    from.edges.filter(({ target }) => target && compare(target, node) >= 0);
  const forward = notEarlier(node);
  if (forward.length === 0 || !closing(node).some((last) => compare(last, node) >= 0)) return;
  for (const target of new Set(forward.flatMap((edge) => edge.target ?? []))) {
    const chain = findChain(target, node, notEarlier);
    if (!chain) continue;
    const members = [node, ...chain];
    const steps = chain.slice(0, MAX_STEPS).map((to, index) => {
      const from = members[index] ?? node;
      return { from, to, edges: from.edges.filter((edge) => edge.target === to) };
    });
    const places = steps.flatMap(({ from, to, edges: [edge] }) =>
      edge
        ? [{ file: edge.file, span: edge.span(), message: `${from.id} depends on ${to.id}` }]
        : [],
    );
    const [first, ...related] = places;
    if (!first) continue;
    yield {
      ...first,
      message: `These wait for each other, so none can start: ${chained(members.map(({ id }) => id))}. Remove one dependency.`,
      related,
      fixes: () =>
        steps.map(({ from, to, edges }) => ({
          title: `Remove the dependency of ${from.id} on ${to.id}`,
          safe: false,
          // One removal for each file: two in one list would overlap.
          changes: [...new Map(edges.map((edge) => [edge.file, edge])).values()].map((edge) =>
            edge.removal(),
          ),
        })),
    };
  }
}
