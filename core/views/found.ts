import { excerpt } from '../base/prose';
import type { MemoryEntry } from '../knowledge/memory/memory';
import { describeHit, placeOf } from '../search/describe';
import { search, type Hit } from '../search/search';
import type { Project } from '../specs/project';
import { facts, type Node } from './node';
import { specNode } from './specs';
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

/** The rows of Go To for what was typed, best first. */
export const foundNodes = (project: Project, text: string, memory: readonly MemoryEntry[]) =>
  search(project, text, { memory }).slice(0, MAX_ROWS).map(foundNode);

function foundNode(hit: Hit): Node {
  const { kind, spec, task, label, isDirect } = hit;
  const { file, line, text, snippet } = describeHit(hit);
  const place = isDirect ? placeOf(hit) : { path: file, line };
  const own = task ? taskNode(task) : kind === 'spec' && spec ? specNode(spec) : undefined;
  if (own) return isDirect ? own : { ...own, place, description: snippet ?? own.description };
  return {
    key: `${file}:${line}`,
    label: [spec?.shortId, label, excerpt(text, 120)].filter(Boolean).join(' '),
    description: facts(kind, snippet ?? undefined),
    icon: ICONS[kind],
    place,
  };
}
