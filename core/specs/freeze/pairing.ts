import { groupBy } from '../../base/collections';
import { once } from '../../base/memo';
import { isRid, ridNumber } from '../ids';
import { similarity, wordingOf, wordsOf, type Words } from '../similarity';
import type { Current, Frozen } from './frozen';

/** A frozen criterion, and the one that it has become. */
export interface Pair<T> {
  readonly frozen: Frozen;
  readonly now: T;
  /** The words are the same, so the pairing is no guess. */
  readonly exact: boolean;
}

/** The least that a reworded criterion must share with its old text to be recognised elsewhere. */
const MOVE_MATCH = 0.4;

/** Rewording is far more common than moving, so a criterion's own number gets a head start. */
const headStart = (score: number) => Math.min(0.25, 0.4 * (1 - score));

const lastText = ({ tombstone, latest, text }: Frozen) => tombstone ?? latest ?? text;

/** From the strictest: the last committed text, then its words alone, then the frozen words. */
const EQUALITIES: readonly (readonly [(frozen: Frozen) => string, (text: string) => string])[] = [
  [lastText, (text) => text],
  [lastText, wordingOf],
  [({ tombstone, text }) => tombstone ?? text, wordingOf],
];

/**
 * Finds what became of each frozen criterion. Equal texts are paired first, so that criteria which
 * differ by one word are never mistaken for each other. The rest are paired best match first.
 */
export function pairCriteria<T extends Current>(
  baseline: readonly Frozen[],
  criteria: readonly T[],
  match: Matcher,
): Pair<T>[] {
  const pairs: Pair<T>[] = [];
  const [lost, free] = [new Set(baseline), new Set(criteria)];
  const byId = groupBy(criteria, ({ id }) => id);
  const pair = (frozen: Frozen, now: T | undefined, exact: boolean) => {
    if (!now || !lost.has(frozen) || !free.has(now)) return;
    pairs.push({ frozen, now, exact });
    lost.delete(frozen);
    free.delete(now);
  };
  const mayMove = (frozen: Frozen, now: T) => {
    const own = byId.get(frozen.id);
    // R4 split into R4a and R4b keeps its number.
    if (!own) return !isRid(now.id) || ridNumber(now.id) !== ridNumber(frozen.id);
    // A tombstone of its own says openly where it went.
    return !own.some((each) => each.retired && free.has(each));
  };

  for (const [textOf, keyOf] of EQUALITIES) {
    const byKey = groupBy([...free], ({ text }) => keyOf(text));
    const equalTo = (frozen: Frozen) =>
      (byKey.get(keyOf(textOf(frozen))) ?? []).filter((now) => free.has(now));
    for (const frozen of lost)
      pair(
        frozen,
        equalTo(frozen).find(({ id }) => id === frozen.id),
        true,
      );
    // Tombstones first: one that has moved here must not pass for this number's own.
    for (const frozen of [...lost].sort((a, b) => Number(!a.tombstone) - Number(!b.tombstone)))
      pair(
        frozen,
        equalTo(frozen).find((now) => mayMove(frozen, now)),
        true,
      );
  }

  const known = pairs.map(({ now }) => now);
  const candidates = [...lost].flatMap((frozen) => {
    const sibling = once(() => bestMatch(frozen, known, match));
    return [...free].flatMap((now) => {
      const score = match(frozen, now);
      if (now.id === frozen.id) return [{ frozen, now, score: score + headStart(score) }];
      const isMove =
        !now.retired && !frozen.tombstone && score >= MOVE_MATCH && mayMove(frozen, now);
      // One that is no nearer than a known sibling is only another of the same pattern.
      return isMove && score > sibling() ? [{ frozen, now, score }] : [];
    });
  });
  for (const { frozen, now } of candidates.sort((a, b) => b.score - a.score))
    pair(frozen, now, false);
  return pairs;
}

/** How alike the two are, from 0 to 1. */
export type Matcher = (frozen: Pick<Frozen, 'text' | 'latest'>, now: Current) => number;

/** A criterion may have been reworded since the freeze, and be renumbered in its new words. */
export function matcher(): Matcher {
  const known = new Map<string, Words>();
  const words = (text: string) => {
    const found = known.get(text) ?? wordsOf(text);
    known.set(text, found);
    return found;
  };
  const score = (a: string, b: string) => (a === b ? 1 : similarity(words(a), words(b)));
  return ({ text, latest }, now) =>
    Math.max(score(text, now.text), latest === undefined ? 0 : score(latest, now.text));
}

export const bestMatch = (frozen: Frozen, criteria: readonly Current[], match: Matcher): number =>
  criteria.reduce((best, now) => Math.max(best, match(frozen, now)), 0);
