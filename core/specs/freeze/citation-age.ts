import { groupBy } from '../../base/collections';
import { sha256 } from '../../base/digest';
import { findSpan, lineAround, slice } from '../../base/text';
import type { SourceFile } from '../../workspace/source-file';
import { mentionsOf, type RidMention } from '../citations/mentions';
import { criteriaOf } from '../criteria/criteria';
import { wordingOf } from '../similarity';
import { linksOf } from '../task-body';

/**
 * Which list a citation was written for, once a spec's numbers have changed.
 *
 * - `old`: it has not been touched, so it means what its number used to.
 * - `new`: it followed the change, so it means what has its number now.
 */
export type Numbering = 'old' | 'new' | 'unknown';

export interface Renumbering {
  /** What each old number's text is numbered now. Absent if that text is gone. */
  readonly nowOf: (id: string) => string | undefined;
  /** The number had no other meaning before. */
  readonly isFresh: (id: string) => boolean;
}

/** Judges each R-ID in a file by what stood in its place in the earlier versions, the most telling first. */
export function numberingsIn(
  file: SourceFile,
  mentions: readonly RidMention[],
  earlier: readonly SourceFile[],
  { nowOf, isFresh }: Renumbering,
): Map<RidMention, Numbering> {
  const numberings = new Map<RidMention, Numbering>();
  const added: RidMention[] = [];
  const wanted = new Set(mentions);
  const seen = { followed: false, stayed: false };
  for (const [place, group] of file.derive(byPlace)) {
    const own = group.filter((mention) => wanted.has(mention));
    const before = earlier.map((version) => version.derive(byPlace).get(place)).find(Boolean);
    if (own.length === 0) continue;
    if (!before) {
      added.push(...own);
      continue;
    }
    const [then, now] = [before.flatMap(idsOf), group.flatMap(idsOf)];
    const followed = then.flatMap((id) => nowOf(id) ?? []);
    const isList = place === SATISFIES;
    const numbering = compare(now, then, followed, isList);
    if (numbering === 'new') seen.followed = true;
    else if (!same(then, followed, isList)) seen.stayed = true;
    for (const mention of own) numberings.set(mention, numbering);
  }
  // Whoever renumbered all the rest of a file wrote its new lines for the new list.
  for (const mention of added)
    numberings.set(mention, seen.followed && !seen.stayed ? 'new' : 'unknown');
  for (const [mention, numbering] of numberings)
    if (numbering === 'unknown' && idsOf(mention).every(isFresh)) numberings.set(mention, 'new');
  return numberings;
}

const SATISFIES = 'satisfies';

/** A place is a line without its R-IDs, and a position in it. `satisfies` is one place however it is written. */
function byPlace(file: SourceFile): Map<string, RidMention[]> {
  const list = [linksOf(file).satisfies?.value ?? []].flat();
  const definitions = new Set(criteriaOf(file).all.map(({ idSpan }) => idSpan.start));
  let line = { end: -1, words: '', count: 0 };
  const mentions = mentionsOf(file).flatMap((mention) =>
    mention.kind === 'rid' && !definitions.has(mention.start) ? [mention] : [],
  );
  return groupBy(mentions, ({ start }) => {
    if (findSpan(list, start)) return SATISFIES;
    if (start > line.end) {
      const span = lineAround(file.text, start);
      line = { end: span.end, words: sha256(wordingOf(slice(file.text, span))), count: 0 };
    }
    return `${line.count++} ${line.words}`;
  });
}

/** The order of a list means nothing, and nor does that of rows which were sorted by their new numbers. */
function compare(now: string[], then: string[], followed: string[], isList: boolean): Numbering {
  if (same(now, then, false)) return 'old';
  if (same(now, followed, false)) return 'new';
  if (isList && same(now, then, true)) return 'old';
  return same(now, followed, true) ? 'new' : 'unknown';
}

const idsOf = ({ first, last }: RidMention) => (last ? [first, last] : [first]);

const same = (a: readonly string[], b: readonly string[], inAnyOrder: boolean) =>
  inAnyOrder ? a.toSorted().join() === b.toSorted().join() : a.join() === b.join();
