import { Refusal } from '../base/errors';
import { wholeText } from '../store/write';
import type { Knowledge } from './knowledge';
import { EXACT, match, type Matched } from './match';
import { revisionOf, topicFields } from './topic-file';

/** How much is handed to an agent at once. The best match is always handed over whole. */
export const MAX_FILES = 20;
export const MAX_LINES = 400;
const MEDIUM = 30;

export interface RoutedTopic {
  readonly id: string;
  readonly path: string | null;
  readonly revision: number | null;
  /** Why it was chosen. */
  readonly reason: string;
  readonly lines: number;
  /** Null if it is missing, or did not fit. */
  readonly text: string | null;
}

export interface Routing extends Omit<Matched, 'unreadable'> {
  /** In reading order: each topic's dependencies come before it. */
  readonly topics: readonly string[];
  readonly reading: readonly RoutedTopic[];
  readonly confidence: 'high' | 'medium' | 'low';
  readonly fallback: boolean;
  readonly ok: boolean;
  readonly missing: Matched['unreadable'];
  /** What to do now. */
  readonly next: string;
}

export interface Chosen {
  readonly id: string;
  readonly reason: string;
}

export interface RouteOptions {
  /** A route's name. */
  readonly task?: string;
  /** Files that must exist for the work to go ahead. */
  readonly context?: readonly string[];
  /** Topics that are known to apply, whatever the words. */
  readonly also?: readonly Chosen[];
}

/** Match, expand, verify, act. */
export function route(knowledge: Knowledge, request: string, options: RouteOptions = {}): Routing {
  requireReadable(knowledge);
  const { unreadable, candidates, excluded } = match(knowledge, request, options.task);
  const matched = [
    ...candidates.flatMap(({ task, topics, reason }) =>
      topics.map((id) => ({ id, reason: `the request ${reason} (route ${task})` })),
    ),
    ...(options.also ?? []),
  ];
  const fallback = matched.length === 0;
  const fallbackId = knowledge.manifest.fallback?.text;
  const chosen =
    fallback && fallbackId ? [{ id: fallbackId, reason: 'no route matches' }] : matched;
  const ordered = expand(knowledge, chosen);
  const missing = [...unreadable, ...verify(knowledge, ordered, options.context ?? [])];
  const [best, second] = candidates;
  const score = best?.score ?? 0;
  const confidence = score === EXACT ? 'high' : score >= MEDIUM ? 'medium' : 'low';
  const whole = best?.topics ?? chosen.slice(0, 1).map(({ id }) => id);
  return {
    candidates,
    excluded,
    topics: ordered.map(({ id }) => id),
    reading: load(knowledge, ordered, whole),
    confidence,
    fallback,
    ok: missing.length === 0,
    missing,
    next: nextStep(fallback, missing.length > 0, confidence === 'low' || second?.score === score),
  };
}

export function requireReadable(knowledge: Knowledge): void {
  const file = knowledge.requireManifest();
  wholeText(file);
  const { readable, problems } = knowledge.manifest;
  if (!readable)
    throw new Refusal(
      'routing-invalid',
      `${file.path}: ${problems[0]?.message ?? 'it cannot be read'}.`,
      'Fix the file, then try again.',
    );
}

/** Depth first, each topic once. The stack is our own, since a chain may be of any length. */
function expand(knowledge: Knowledge, chosen: readonly Chosen[]): Chosen[] {
  const reasons = new Map(chosen.toReversed().map(({ id, reason }) => [id, reason]));
  const seen = new Set<string>();
  const ordered: Chosen[] = [];
  const stack = chosen.toReversed().map((topic) => ({ ...topic, expanded: false }));
  for (let top; (top = stack.pop());) {
    const { id, reason, expanded } = top;
    if (expanded) ordered.push({ id, reason: reasons.get(id) ?? reason });
    else if (!seen.has(id)) {
      seen.add(id);
      stack.push({ ...top, expanded: true });
      for (const { text } of knowledge.dependenciesOf(id).toReversed())
        stack.push({ id: text, reason: `${id} depends on it`, expanded: false });
    }
  }
  return ordered;
}

function verify(knowledge: Knowledge, topics: readonly Chosen[], context: readonly string[]) {
  const absence = (path: string) =>
    knowledge.isOutside(path) ? 'is outside the repository' : 'does not exist';
  return [
    ...topics.flatMap(({ id }) => {
      const { path, file } = knowledge.topics.get(id) ?? {};
      if (!path) return { path: '', reason: `the topic ${id} is not registered` };
      if (file?.isReadable) return [];
      const cause = file ? (file.problem?.reason ?? 'has a merge conflict') : absence(path.text);
      return { path: path.text, reason: `the file of ${id} ${cause}` };
    }),
    ...context
      .filter((path) => knowledge.isOutside(path) || !knowledge.has(path))
      .map((path) => ({ path, reason: `${path} ${absence(path)}` })),
  ];
}

/** The best match has first call on the budget. No topic is cut in half. */
function load(knowledge: Knowledge, ordered: readonly Chosen[], whole: readonly string[]) {
  const all = ordered.map(({ id, reason }) => {
    const { file, path } = knowledge.topics.get(id) ?? {};
    const text = file?.isReadable ? topicFields(file).body : null;
    const lines = text?.split('\n').length ?? 0;
    const revision = file ? revisionOf(file) : null;
    return { id, path: file?.path ?? path?.text ?? null, revision, reason, lines, text };
  });
  const first = all.filter(({ id }) => whole.includes(id));
  let files = first.length;
  let lines = first.reduce((sum, each) => sum + each.lines, 0);
  return all.map((each): RoutedTopic => {
    if (whole.includes(each.id) || each.text === null) return each;
    if (files >= MAX_FILES || lines + each.lines > MAX_LINES) return { ...each, text: null };
    files++;
    lines += each.lines;
    return each;
  });
}

function nextStep(fallback: boolean, incomplete: boolean, unsure: boolean): string {
  const gaps = incomplete ? 'Tell the user what is missing before you rely on this. ' : '';
  if (fallback)
    return `${gaps}Do not change anything yet. Ask whether the area is documented. If it is, add a phrase with "specrill knowledge add <topic> --phrase". If it is not, read the source or write a req-doc. If nobody knows, stop.`;
  return `${gaps}${unsure ? 'The match is weak or tied: confirm the area with the user. Then read' : 'Read'} the topics in order, their documents if needed, and the source last.`;
}

/** For a person or an agent. `withText` adds the topics themselves. */
export function renderRouting(routing: Routing, withText: boolean): string {
  const { reading, confidence, fallback, excluded, missing, next } = routing;
  const topics = reading.map(({ id, path, reason, text, lines }, index) => {
    const left = withText && text === null && lines > 0 ? `; ${lines} lines, not shown` : '';
    return `${index + 1}. ${id}: ${reason}\n   ${path ?? 'no file'}${left}`;
  });
  const summary = [
    fallback ? 'No route matches.' : `Confidence: ${confidence}.`,
    ...topics,
    ...excluded.map(({ task, reason }) => `Excluded: route ${task}, as the request ${reason}.`),
    ...missing.map(({ reason }) => `Missing: ${reason}.`),
    next,
  ].join('\n');
  const texts = reading.flatMap(({ id, text }) =>
    withText && text !== null ? `--- ${id} ---\n${text}` : [],
  );
  return [summary, ...texts].join('\n\n');
}
