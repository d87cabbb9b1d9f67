import { groupBy, unique } from '../base/collections';
import { counted, excerpt } from '../base/prose';
import type { PrFacts } from './facts';
import { moduleOf } from './structure';

const MAX_DIAGRAMS = 3;
const MAX_NODES = 12;

type Edge = readonly [from: string, to: string];

/** Mermaid, only for a change of structure. */
export function renderDiagrams({ files, topFolders }: PrFacts): string[] {
  const code = files.filter(({ bucket }) => bucket !== 'skim');
  const modules = groupBy(code, ({ path }) => moduleOf(path));
  const kinds: Record<string, Edge[]> = {
    'New dependencies between modules': code.flatMap(({ path, imports }) =>
      imports.map((to): Edge => [moduleOf(path), to]),
    ),
    'Changed exports': code.flatMap(({ path, exports }) => [
      ...exports.removed.map((name): Edge => [path, `removed: ${name}`]),
      ...exports.added.map((name): Edge => [path, `added: ${name}`]),
    ]),
    'Top-level folders': [
      ...topFolders.added.map((name): Edge => ['repository', `added: ${name}/`]),
      ...topFolders.removed.map((name): Edge => ['repository', `removed: ${name}/`]),
    ],
    'Changed files by module':
      code.length > 15 && modules.size > 3
        ? [...modules].map(([name, own]): Edge => [
            'this change',
            `${name}: ${counted(own.length, 'file')}`,
          ])
        : [],
  };
  return Object.entries(kinds)
    .filter(([, edges]) => edges.length > 0)
    .slice(0, MAX_DIAGRAMS)
    .map(([title, edges]) => renderDiagram(title, edges));
}

function renderDiagram(title: string, edges: readonly Edge[]): string {
  const all = unique(edges.flat());
  const nodes = all.slice(0, MAX_NODES);
  const arrows = edges
    .filter((edge) => edge.every((name) => nodes.includes(name)))
    .map(([from, to]) => `  n${nodes.indexOf(from)} --> n${nodes.indexOf(to)}`);
  return [
    `${title}${all.length > MAX_NODES ? ` (${MAX_NODES} of ${all.length} shown)` : ''}:\n`,
    '```mermaid',
    'flowchart LR',
    ...nodes.map((name, index) => `  n${index}["${mermaidText(name)}"]`),
    ...unique(arrows),
    '```',
  ].join('\n');
}

/** Every character that Mermaid or its Markdown could act on becomes an entity. */
const mermaidText = (text: string) =>
  excerpt(text, 80).replace(
    /[^\p{L}\p{N} ./-]/gu,
    (character) => `#${character.codePointAt(0) ?? 0};`,
  );
