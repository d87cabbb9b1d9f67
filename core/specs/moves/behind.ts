import { groupBy } from '../../base/collections';
import type { Spec } from '../project';
import { follower, textOf } from './fates';
import { alignPassages, keyOf, passagesOf, type Passage } from './passages';
import type { Meant, Notes, Version } from './past';

type Meanings = readonly (readonly Meant[])[];

/** The passages of `spec` that were written for an earlier list, given the version before it. */
export function findBehind(last: Version, spec: Spec, commit?: string): Notes['behind'] {
  const isSameList = last.spec.body?.text === spec.body?.text;
  if (isSameList && !last.notes.behind) return undefined;
  const direct = judge(last, spec, commit);
  if (direct.every(({ meanings }) => !meanings)) return undefined;

  // A file may be saved or committed before the list that it was renumbered for.
  const early = !isSameList && last.before ? judge(last.before, spec, commit) : [];
  const passages = passagesOf(spec);
  const ahead = new Set(
    passages.flatMap(({ file }, at) => (early[at]?.followed && direct[at]?.isSame ? file : [])),
  );
  const behind = passages.flatMap(({ file }, at) => {
    const meanings = (ahead.has(file) ? early : direct)[at]?.meanings;
    return meanings ? [[at, meanings] as const] : [];
  });
  return behind.length > 0 ? Object.fromEntries(behind) : undefined;
}

interface Verdict {
  /** Absent if it means what it says. */
  readonly meanings?: Meanings;
  /** Its ids are written as they were. */
  readonly isSame?: boolean;
  /** Its ids were changed, to just those that their texts have now. */
  readonly followed?: boolean;
}

function judge({ spec: before, notes }: Version, after: Spec, commit?: string): Verdict[] {
  const follow = follower(before, after, commit);
  const old = passagesOf(before);
  const indexes = new Map(old.map((passage, at) => [passage, at]));
  const aligned = alignPassages(old, passagesOf(after));
  return passagesOf(after).map((now): Verdict => {
    const then = aligned.get(now);
    if (!then) return {};
    const known = notes.behind?.[indexes.get(then) ?? -1] ?? asWritten(before, then);
    const meanings = known.map((each) => each.map(follow));
    const cited = new Set(now.citations.flatMap(({ ids }) => ids));
    const all = meanings.flat();
    const kept = all.flatMap((meant) => meant.now ?? []);
    const hasMoved = all.some((meant) => meant.now !== meant.id);
    const citesKept = kept.every((id) => cited.has(id));
    if (keyOf(then) === keyOf(now)) {
      const isRight = !hasMoved || (citesKept && kept.length === all.length);
      return { isSame: true, meanings: isRight ? undefined : meanings };
    }
    if (!citesKept) return { meanings: carryOver(then, now, meanings, after) };
    const others = then.citations.flatMap(({ ids }) => ids).length - all.length;
    return { followed: hasMoved && cited.size <= new Set(kept).size + others };
  });
}

/** An id that nothing has means nothing yet. */
export const asWritten = (spec: Spec, { citations }: Passage): Meant[][] =>
  citations.map(({ ids }) =>
    ids.flatMap((id) => {
      const text = textOf(spec, id);
      return text === undefined ? [] : [{ id, text, now: id }];
    }),
  );

/** In a passage that was edited, only an id that was left alone, and whose text it no longer cites, is behind. */
function carryOver(then: Passage, now: Passage, meanings: Meanings, spec: Spec) {
  const cited = new Set(now.citations.flatMap(({ ids }) => ids));
  const written = groupBy(now.citations, ({ key }) => key);
  const isInPlace = then.citations.length === now.citations.length;
  const arrived = new Set(
    then.citations.flatMap(({ key }, at) =>
      written.has(key) ? [] : (meanings[at] ?? []).map((meant) => meant.now),
    ),
  );
  const fresh = asWritten(spec, now);
  const carried = now.citations.map(({ key, ids }, at) => {
    const from = isInPlace ? at : then.citations.findIndex((each) => each.key === key);
    const meant = then.citations[from]?.key === key ? (meanings[from] ?? []) : [];
    const isBehind =
      meant.some((each) => each.now === undefined || !cited.has(each.now)) &&
      (isInPlace || !ids.some((id) => arrived.has(id)));
    return isBehind ? meant.map((each) => ({ ...each, isGuess: true })) : undefined;
  });
  return carried.some(Boolean) ? carried.map((each, at) => each ?? fresh[at] ?? []) : undefined;
}
