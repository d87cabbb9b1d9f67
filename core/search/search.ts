import type { MemoryEntry } from '../knowledge/memory/memory';
import type { Project, Spec } from '../specs/project';
import { findTask, matchSpecs } from '../specs/resolve';
import {
  criterionEntries,
  memoryEntries,
  partEntries,
  specEntries,
  standingEntries,
  taskEntries,
  topicEntries,
  type Entry,
} from './entries';
import { SEARCH_KINDS, type Kind } from './kinds';
import { parseQuery, type Query, type Word } from './query';
import { scoreId, scoreWords, type Match } from './score';

export interface Hit extends Entry, Match {
  /** What it was matched with. */
  readonly sought: Pick<Query, 'words' | 'phrase'>;
}

export interface SearchOptions {
  /** Memory is no part of a snapshot, so the caller reads it. */
  readonly memory?: readonly MemoryEntry[];
  readonly kinds?: readonly Kind[];
  /** Half of the words are enough. */
  readonly loose?: boolean;
  /** Stands in for `partEntries`, where those are kept. */
  readonly partsOf?: (spec: Spec) => readonly Entry[];
}

/** The one search, for the command line, MCP and the editor. Best first. */
export const search = (project: Project, text: string, options?: SearchOptions): Hit[] =>
  bestFirst([...searchInSteps(project, text, options)].flat());

/** Equal matches stay in the order given, which has the newest spec first. */
export const bestFirst = (hits: readonly Hit[]): Hit[] =>
  hits.toSorted(
    (a, b) => b.score - a.score || SEARCH_KINDS.indexOf(a.kind) - SEARCH_KINDS.indexOf(b.kind),
  );

/** The hits of `search` before they are sorted, a spec at a time, so that a server can pause. */
export function* searchInSteps(
  project: Project,
  text: string,
  { memory = [], kinds = SEARCH_KINDS, loose = false, partsOf = partEntries }: SearchOptions = {},
): Generator<Hit[]> {
  const named = listedById(project, text).filter(({ kind }) => kinds.includes(kind));
  if (named.length > 0) {
    const sought = { words: [], phrase: undefined };
    yield named.map((entry) => ({ ...entry, score: 100, isDirect: true, sought }));
    return;
  }
  const query = parseQuery(project, text);
  if (query.ids.length + query.words.length === 0) return;
  const spare = loose ? Math.floor(query.words.length / 2) : 0;
  // Outside the specs that it names, an id is one more word.
  const elsewhere = { ...query, words: [...query.ids.map((id) => id.mention), ...query.words] };
  const wanted = (entries: readonly Entry[]) => entries.filter(({ kind }) => kinds.includes(kind));
  const byWords = (entries: readonly Entry[]) =>
    wanted(entries).flatMap((entry): Hit[] => {
      const match = scoreWords(entry, elsewhere, spare);
      return match ? [{ ...entry, ...match, sought: elsewhere }] : [];
    });

  for (const spec of project.specs.toReversed()) {
    const isNamed = query.ids.some(({ specs }) => specs.includes(spec));
    const parts = isNamed || mayHold(spec, elsewhere.words, spare) ? partsOf(spec) : [];
    const entries = [...specEntries(spec), ...taskEntries(spec), ...parts];
    yield withoutEcho(
      isNamed ? wanted(entries).flatMap((entry) => byId(entry, query, spare)) : byWords(entries),
    );
  }
  yield byWords(standingEntries(project));
  if (kinds.includes('topic')) yield byWords(topicEntries(project));
  yield byWords(memoryEntries(memory));
}

/** In the formats without records, what a whole id names: `login.2.1`, `login 2.1`, `FR-003` or `T012`. */
function listedById(project: Project, typed: string): Entry[] {
  const text = typed.trim().toLowerCase();
  if (!/\d/.test(text) || !/^\S+(?: \S+)?$/.test(text)) return [];
  const [first = '', second] = text.split(/[ :]/);
  const specs = project.specs.filter((spec) => !spec.supports('records')).reverse();
  if (specs.length === 0) return [];
  const task = findTask(project, typed.trim());
  if (task?.entry) return taskEntries(task.spec).filter((entry) => entry.task === task);
  const within =
    second === undefined
      ? specs
      : matchSpecs(project, first).filter((spec) => specs.includes(spec));
  const found = within
    .flatMap((spec) => [...criterionEntries(spec), ...taskEntries(spec)])
    .filter(({ label }) => label?.toLowerCase() === (second ?? first));
  // `FR-3` might also be a tracker's key in `.flow/`.
  return matchSpecs(project, text).length > 0 ? [] : found;
}

function byId(entry: Entry, query: Query, spare: number): Hit[] {
  const score = Math.max(...query.ids.map((id) => scoreId(entry, id)));
  if (score === 0) return [];
  const match =
    query.words.length > 0 ? scoreWords(entry, query, spare) : { score: 0, isDirect: true };
  if (!match) return [];
  // Beside words, an id only says where to look.
  const worth = query.words.length > 0 ? 100 : score;
  return [{ ...entry, ...match, score: worth + match.score, sought: query }];
}

/** Most specs lack the words, and are never parsed. */
function mayHold(spec: Spec, words: readonly Word[], spare: number): boolean {
  // Elsewhere a criterion may be in any of its files, under an id that none spells out.
  if (!spec.supports('records')) return true;
  const { body, title } = spec;
  let missing = 0;
  return words.every(
    ({ start }) => start.test(title) || start.test(body?.text ?? '') || ++missing <= spare,
  );
}

/** A spec's text holds its criteria and decisions. Where one of them matches, it says more. */
function withoutEcho(hits: Hit[]): Hit[] {
  const isEcho = (hit: Hit) =>
    hit.kind === 'spec' &&
    !hit.isDirect &&
    hits.some((other) => other !== hit && other.file === hit.file && other.score >= hit.score);
  return hits.filter((hit) => !isEcho(hit));
}
