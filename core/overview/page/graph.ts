import { graphlib, layout } from '@dagrejs/dagre';
import type { Element } from 'hast';
import { h, s } from 'hastscript';
import { groupBy } from '../../base/collections';
import { listed } from '../../base/prose';
import type { Cluster, GraphNode } from '../model';
import { folding, heading, link, nameOf, type Host } from './parts';

const NODE = { width: 196, height: 46 };
const CLUSTERS_SHOWN = 6;

/** A larger drawing takes long to lay out, and nobody could follow its lines. */
const MAX_DRAWN = { nodes: 40, edges: 80 };

interface Point {
  readonly x: number;
  readonly y: number;
}

export function dependencies(host: Host, clusters: readonly Cluster[]): Element {
  const items = clusters.map((cluster) => {
    const { nodes, edges } = cluster;
    const isSmall = nodes.length <= MAX_DRAWN.nodes && edges.length <= MAX_DRAWN.edges;
    return h(
      'li.cluster',
      { dataItem: nodes.map(({ id }) => id).join(' '), dataKey: `cluster ${nodes[0]?.id ?? ''}` },
      (isSmall ? drawing : sentences)(host, cluster),
    );
  });
  return h('section.dependencies', { dataGroup: true }, [
    heading('h2', 'Dependencies'),
    h('p.note', 'An arrow leads to the spec that waits. It is dashed once the wait is over.'),
    ...folding('dependencies', 'clusters', CLUSTERS_SHOWN, items),
  ]);
}

function drawing(host: Host, cluster: Cluster): Element {
  const { nodes, edges } = cluster;
  const graph = new graphlib.Graph();
  graph.setGraph({ rankdir: 'LR', nodesep: 10, edgesep: 10, ranksep: 44, marginx: 3, marginy: 3 });
  // By number, since dagre keeps its nodes in plain objects and an id may be any word.
  const names = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  const nameFor = (id: string) => names.get(id) ?? '';
  for (const name of names.values()) graph.setNode(name, { ...NODE });
  for (const { from, to } of edges) graph.setEdge(nameFor(from), nameFor(to), {});
  layout(graph);

  const centre = (id: string) => graph.node(nameFor(id)) as Point;
  const { width, height } = graph.graph() as { width: number; height: number };
  const arrows = edges.map(({ from, to, isMet }) => {
    const { points } = graph.edge(nameFor(from), nameFor(to)) as { points: Point[] };
    const [start, end] = [centre(from), centre(to)];
    // In a cycle, one arrow points back.
    const way = end.x > start.x ? 1 : -1;
    const tip = { x: end.x - (way * NODE.width) / 2, y: end.y };
    const bends = points.length > 3 ? points.slice(1, -1) : [];
    const path = [{ x: start.x + (way * NODE.width) / 2, y: start.y }, ...bends];
    return s('g.arrow', { className: isMet ? 'met' : undefined }, [
      s('path.line', { d: curve([...path, { ...tip, x: tip.x - way * 6 }]) }),
      s('path.head', { d: `M${tip.x} ${tip.y}l${-way * 7} -4v8z` }),
    ]);
  });
  const needs = needsIn(cluster);
  return h('.drawing', { style: `width: ${width}px; height: ${height}px` }, [
    s('svg', { width, height, ariaHidden: 'true' }, arrows),
    ...nodes.map((node) => {
      const { x, y } = centre(node.id);
      const size = `width: ${NODE.width}px; height: ${NODE.height}px`;
      const style = `left: ${x - NODE.width / 2}px; top: ${y - NODE.height / 2}px; ${size}`;
      const title = `${nameOf(node)}, ${node.state}${needs(node) && `. Depends on ${needs(node)}`}`;
      return link(
        host,
        node.target,
        { ...stop(node), className: `node ${node.group}`, style, title, ariaLabel: title },
        h('span.id', node.shortId),
        ' ',
        h('span.state', node.state),
        ' ',
        h('span.name', node.title),
        ' ',
      );
    }),
  ]);
}

const stop = ({ id }: GraphNode) => ({ dataKey: `node ${id}`, dataStop: true });

/** Level at each point, so that an arrow meets a box squarely. */
const curve = (points: readonly Point[]) =>
  points
    .map(({ x, y }, index) => {
      const before = points[index - 1];
      if (!before) return `M${x} ${y}`;
      const middle = (before.x + x) / 2;
      return `C${middle} ${before.y} ${middle} ${y} ${x} ${y}`;
    })
    .join('');

function needsIn({ nodes, edges }: Cluster): (node: GraphNode) => string {
  const shortIds = new Map(nodes.map(({ id, shortId }) => [id, shortId]));
  const into = groupBy(edges, ({ to }) => to);
  return ({ id }) =>
    listed(
      (into.get(id) ?? []).map(({ from }) => shortIds.get(from) ?? from),
      12,
    );
}

function sentences(host: Host, cluster: Cluster): Element {
  const needs = needsIn(cluster);
  return h('.sentences', [
    h('p.note', `These ${cluster.nodes.length} specs are tied too closely to draw.`),
    ...cluster.nodes
      .filter(needs)
      .map((node) =>
        h('p', link(host, node.target, stop(node), node.shortId), ` depends on ${needs(node)}. `),
      ),
  ]);
}
