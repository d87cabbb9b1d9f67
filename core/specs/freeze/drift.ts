import type { Current, Frozen } from './frozen';
import { bestMatch, matcher, pairCriteria, type Pair } from './pairing';

/** The ways in which a list of criteria breaks with its baseline. Rewording is not among them. */
export interface Drift<T> {
  /** The frozen text now stands under another number. */
  readonly moved: readonly Pair<T>[];
  /** Unrelated text under frozen numbers. Empty unless there are enough to make a rewrite. */
  readonly rewritten: readonly Pair<T>[];
  /** A deleted or retired number is back with another meaning. */
  readonly reused: readonly Pair<T>[];
}

export const NO_DRIFT: Drift<never> = { moved: [], rewritten: [], reused: [] };

export const hasDrift = ({ moved, rewritten, reused }: Drift<unknown>): boolean =>
  moved.length + rewritten.length + reused.length > 0;

const UNRELATED = 0.15;
const REWRITE_COUNT = 3;
/** A number that returns is suspect already, so half of the words are not enough to clear it. */
const SAME_MEANING = 0.5;

/** The comparison is quadratic at worst. */
export const MAX_COMPARED = 500;

export function findDrift<T extends Current>(
  baseline: readonly Frozen[],
  criteria: readonly T[],
): Drift<T> {
  const match = matcher();
  const order = new Map(criteria.map((now, index) => [now, index]));
  const pairs = pairCriteria(baseline, criteria, match).sort(
    (a, b) => (order.get(a.now) ?? 0) - (order.get(b.now) ?? 0),
  );
  const moved = pairs.filter(({ frozen, now }) => frozen.id !== now.id);
  const kept = pairs.filter(({ frozen, now }) => frozen.id === now.id && !now.retired);

  const isUnrelated = ({ text, endedIn }: Frozen, now: T) =>
    !endedIn && match({ text }, now) < UNRELATED;
  const unrelated = kept.filter(({ frozen, now }) => isUnrelated(frozen, now));
  // New text under a number whose own text has moved counts too, and is reported with that move.
  const paired = new Set(pairs.map(({ now }) => now));
  const displaced = moved.filter(({ frozen }) =>
    criteria.some((now) => now.id === frozen.id && !paired.has(now) && isUnrelated(frozen, now)),
  );

  const siblings = pairs.flatMap(({ exact, now }) => (exact ? [now] : []));
  const isSame = (frozen: Frozen, now: T) => {
    const score = match(frozen, now);
    return score === 1 || score > Math.max(SAME_MEANING, bestMatch(frozen, siblings, match));
  };
  return {
    moved,
    rewritten: unrelated.length + displaced.length >= REWRITE_COUNT ? unrelated : [],
    reused: kept.filter(
      ({ frozen, now, exact }) => frozen.endedIn && !exact && !isSame(frozen, now),
    ),
  };
}
