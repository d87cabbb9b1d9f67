import { maxBy } from '../base/collections';
import { listed, quote } from '../base/prose';
import type { Knowledge } from './knowledge';
import { readMatcherFile, type Matcher, type Route } from './manifest';
import { normalise, phraseFinder, type Hit } from './phrases';

/** The score of a request that is a route's own name. */
export const EXACT = 10_000;

export interface Candidate {
  readonly task: string;
  readonly matcherId: string | null;
  readonly score: number;
  readonly topics: readonly string[];
  /** See `Hit`. */
  readonly loose: boolean;
  /** Completes "The request …". */
  readonly reason: string;
}

export interface Matched {
  /** Best first, then in the manifest's order. */
  readonly candidates: readonly Candidate[];
  readonly excluded: readonly { readonly task: string; readonly reason: string }[];
  /** The routes that could not be tried. */
  readonly unreadable: readonly { readonly path: string; readonly reason: string }[];
}

/** `task` names a route outright. */
export function match(knowledge: Knowledge, request: string, task?: string): Matched {
  const find = phraseFinder(request);
  const found: Candidate[] = [];
  const excluded: Matched['excluded'][number][] = [];
  const unreadable: Matched['unreadable'][number][] = [];
  for (const route of knowledge.manifest.routes) {
    const matcher = readMatcher(knowledge, route);
    if (typeof matcher === 'string') {
      const reason = `the matcher of ${route.task} ${matcher}, so that route was not tried`;
      unreadable.push({ path: route.matcherPath?.text ?? '', reason });
      continue;
    }
    const any = (phrases: string[] = []) => phrases.flatMap((phrase) => find(phrase) ?? []);
    const all = (phrases: string[] = []) => {
      const hits = any(phrases).filter(({ loose }) => !loose);
      return hits.length === phrases.length ? hits : [];
    };
    const hits = [...any(matcher.includeAny), ...all(matcher.includeAll)];
    const best = maxBy(hits, ({ score, loose }) => (loose ? 0 : score));
    const isNamed = task !== undefined && normalise(task) === normalise(route.task);
    if (!best && !isNamed) continue;
    const against = [...any(matcher.excludeAny), ...all(matcher.excludeAll)].filter(
      ({ loose }) => !loose,
    );
    if (against.length > 0)
      excluded.push({ task: route.task, reason: `has ${quotePhrases(against)}` });
    else
      found.push({
        task: route.task,
        matcherId: route.matcherId?.text ?? null,
        topics: route.topics.map(({ text }) => text),
        ...(best && !isNamed
          ? {
              score: best.score,
              loose: best.loose,
              reason: `${best.loose ? 'nearly has' : 'has'} ${quotePhrases([best])}`,
            }
          : { score: EXACT, loose: false, reason: 'names this route' }),
      });
  }
  // A loose hit may add reading to a sure one, and never decides a request by itself.
  const candidates = (found.every(({ loose }) => loose) ? [] : found).sort(
    (a, b) => Number(a.loose) - Number(b.loose) || b.score - a.score,
  );
  return { candidates, excluded, unreadable };
}

const quotePhrases = (hits: readonly Hit[]) => listed(hits.map(({ phrase }) => quote(phrase)));

/** Text completes "The matcher …". */
export function readMatcher(knowledge: Knowledge, route: Route): Matcher | string {
  const file = knowledge.matcherOf(route);
  if (!file)
    return route.matcherPath && knowledge.isOutside(route.matcherPath.text)
      ? 'is outside the repository'
      : 'does not exist';
  const { value, problems } = readMatcherFile(file);
  if (value && problems.length === 0) return value;
  if (file.problem) return file.problem.reason;
  return problems[0] ? `cannot be read (${problems[0].message})` : 'has a merge conflict';
}
