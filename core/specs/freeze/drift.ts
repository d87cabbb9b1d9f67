import { groupBy, maxBy } from '../../base/collections';
import { ridNumber } from '../ids';
import { similarity, wordsOf, type Words } from '../similarity';
import type { Current, Frozen } from './frozen';

export interface Change<T> {
  readonly frozen: Frozen;
  readonly now: T;
}

/** The ways in which a list of criteria breaks with its baseline. Rewording is not among them. */
export interface Drift<T> {
  /** The frozen text now stands under another number. */
  readonly moved: readonly Change<T>[];
  /** Unrelated text under frozen numbers. Empty unless there are enough to make a rewrite. */
  readonly rewritten: readonly Change<T>[];
  /** A deleted or retired number is back with another meaning. */
  readonly reused: readonly Change<T>[];
}

const MOVE_MATCH = 0.4;
const MOVE_MARGIN = 0.25;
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
  const score = scorer();
  const frozenById = new Map(baseline.map((frozen) => [frozen.id, frozen]));
  // A criterion may have been reworded since the freeze, and be renumbered in its new words.
  const match = (frozen: Frozen | undefined, now: T | undefined) =>
    frozen && now
      ? Math.max(score(frozen.text, now.text), score(frozen.latest ?? frozen.text, now.text))
      : 0;
  // Of two criteria with one number, the one nearer the frozen text holds it.
  const holders = [...groupBy(criteria, ({ id }) => id)].flatMap(
    ([id, rivals]) => maxBy(rivals, (now) => match(frozenById.get(id), now)) ?? [],
  );
  const nowById = new Map(holders.map((now) => [now.id, now]));
  const live = holders.filter(({ retired }) => !retired);

  const moves = baseline.flatMap((frozen): Change<T>[] => {
    const own = nowById.get(frozen.id);
    // A tombstone says openly where the requirement went.
    if (own?.retired || (frozen.endedIn && frozen.tombstone)) return [];
    const needed = Math.max(MOVE_MATCH, match(frozen, own) + MOVE_MARGIN);
    if (needed > 1) return [];
    // R4 split into R4a and R4b keeps its number.
    const others = live.filter(
      ({ id }) => id !== frozen.id && (own ?? ridNumber(id) !== ridNumber(frozen.id)),
    );
    const now = maxBy(others, (other) => match(frozen, other));
    const best = match(frozen, now);
    return now && best >= needed && best > match(frozenById.get(now.id), now)
      ? [{ frozen, now }]
      : [];
  });
  const moved = live.flatMap(
    (now) =>
      maxBy(
        moves.filter((move) => move.now === now),
        (move) => match(move.frozen, now),
      ) ?? [],
  );

  const arrived = new Set(moved.map(({ now }) => now.id));
  const kept = live.flatMap((now) => {
    const frozen = frozenById.get(now.id);
    return frozen && !arrived.has(now.id) ? [{ frozen, now }] : [];
  });
  const left = new Set(moved.map(({ frozen }) => frozen.id));
  const unrelated = kept.filter(
    ({ frozen, now }) => !frozen.endedIn && score(frozen.text, now.text) < UNRELATED,
  );
  const isRewrite = unrelated.length >= REWRITE_COUNT;
  return {
    moved,
    rewritten: isRewrite ? unrelated.filter(({ now }) => !left.has(now.id)) : [],
    reused: kept.filter(
      ({ frozen, now }) =>
        frozen.endedIn && !left.has(now.id) && match(frozen, now) <= SAME_MEANING,
    ),
  };
}

/** Splits each text into words once, and not at all when the texts are equal. */
function scorer(): (a: string, b: string) => number {
  const known = new Map<string, Words>();
  const words = (text: string) => {
    const found = known.get(text) ?? wordsOf(text);
    known.set(text, found);
    return found;
  };
  return (a, b) => (a === b ? 1 : similarity(words(a), words(b)));
}
