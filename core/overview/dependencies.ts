import { groupBy, unique } from '../base/collections';
import { excerpt } from '../base/prose';
import type { Spec } from '../specs/project';
import { specBlockers } from '../specs/readiness';
import type { SpecGroup } from '../steps/group';
import { linkTo } from './cards';
import type { Cluster, GraphNode } from './model';

/** What the open specs depend on. A closed spec's own dependencies are history, and are left out. */
export function clustersOf(open: readonly Spec[], groups: ReadonlyMap<Spec, SpecGroup>): Cluster[] {
  const nodes = new Map<string, GraphNode>();
  function add(spec: Spec | undefined, written: string): string {
    const id = spec?.id ?? written;
    const group = spec && groups.get(spec);
    if (nodes.has(id)) return id;
    const node: GraphNode = group
      ? { ...linkTo(spec), group: group.name, state: stateOf(group) }
      : { id, shortId: excerpt(id), ...MISSING };
    nodes.set(id, node);
    return id;
  }
  const all = open.flatMap((spec) =>
    spec.edges.map(({ target, written }) => ({
      from: add(target, written),
      to: add(spec, spec.id),
      isMet: !specBlockers(spec).includes(written),
    })),
  );
  const edges = [...new Map(all.map((edge) => [`${edge.from} ${edge.to}`, edge])).values()];
  const clusterOf = clusterFinder(edges);
  const isHolding = (cluster: Cluster) => Number(cluster.edges.some(({ isMet }) => !isMet));
  return [...groupBy(edges, ({ to }) => clusterOf(to)).values()]
    .map((own) => ({
      nodes: unique(own.flatMap(({ from, to }) => [from, to])).flatMap((id) => nodes.get(id) ?? []),
      edges: own,
    }))
    .sort((a, b) => isHolding(b) - isHolding(a));
}

/** The arrows say what it waits for. */
const stateOf = ({ name, state }: SpecGroup) => (name === 'waiting' ? name : state);

const MISSING = {
  title: 'No spec has this id',
  target: undefined,
  group: 'missing',
  state: 'missing',
} as const;

/** Gives the same id for all the specs that edges join. */
function clusterFinder(edges: Cluster['edges']): (id: string) => string {
  const parents = new Map<string, string>();
  function top(id: string): string {
    let found = id;
    for (let parent; (parent = parents.get(found)) !== undefined;) found = parent;
    return found;
  }
  for (const { from, to } of edges) if (top(from) !== top(to)) parents.set(top(to), top(from));
  return top;
}
