import { excerpt } from '../base/prose';
import { waitingOf, type Waiting } from '../inbox/waiting';
import { loadMemory } from '../knowledge/memory/memory';
import { describeHit, placeOf } from '../search/describe';
import { bestFirst, search, type Hit } from '../search/search';
import type { Project } from '../specs/project';
import { facts, type Node } from './node';
import { specNode } from './spec';
import { taskNode } from './tasks';

/** The list is asked for again with each keystroke. */
const MAX_ROWS = 50;

const ICONS = {
  spec: 'book',
  task: 'tasklist',
  criterion: 'checklist',
  decision: 'law',
  answer: 'comment-discussion',
  question: 'question',
  memory: 'lightbulb',
  topic: 'library',
};

/** The rows of Go To for what was typed, best first whichever project they are in. */
export function foundNodes(
  projects: readonly Project[],
  text: string,
): { project: Project; node: Node }[] {
  const found = new Map(
    projects.flatMap((project) => {
      const hits = search(project, text, { memory: loadMemory(project.root) }).slice(0, MAX_ROWS);
      const waiting = hits.some(({ kind }) => kind === 'spec') ? waitingOf(project) : [];
      return hits.map((hit) => [hit, { project, node: foundNode(hit, waiting) }] as const);
    }),
  );
  return bestFirst([...found.keys()])
    .slice(0, MAX_ROWS)
    .flatMap((hit) => found.get(hit) ?? []);
}

/** A match beneath its spec's row. Several may share a line. */
export const partNode = (hit: Hit, index: number): Node => {
  const node = foundNode(hit, []);
  return { ...node, key: `${index} ${node.key}` };
};

function foundNode(hit: Hit, waiting: readonly Waiting[]): Node {
  const { kind, spec, task, label, isDirect } = hit;
  const { file, line, text, snippet } = describeHit(hit);
  const place = isDirect ? placeOf(hit) : { path: file, line };
  const own = task
    ? taskNode(task)
    : kind === 'spec' && spec
      ? specNode(spec, { waiting })
      : undefined;
  if (own) return isDirect ? own : { ...own, place, description: snippet ?? own.description };
  return {
    key: `${file}:${line}`,
    label: [spec?.shortId, label, excerpt(text, 120)].filter(Boolean).join(' '),
    description: facts(kind, snippet ?? undefined),
    icon: ICONS[kind],
    place,
  };
}
