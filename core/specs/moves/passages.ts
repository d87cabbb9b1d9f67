import { groupBy, unique } from '../../base/collections';
import { lineAround, slice, type Span } from '../../base/text';
import type { SourceFile } from '../../workspace/source-file';
import { EVERYTHING } from '../links';
import type { Link, Spec } from '../project';
import { similarity, wordsOf } from '../similarity';

/** The citations of one line, or of one list that wraps. */
export interface Passage {
  readonly file: SourceFile;
  readonly citations: readonly Citation[];
}

/** One id, or one range. */
export interface Citation {
  readonly span: Span;
  readonly links: readonly [Link] | readonly [Link, Link];
  /** Equal for two that are written with the same ids. */
  readonly key: string;
  /** With those between the ends of a range. */
  readonly ids: readonly string[];
}

export const passagesOf = (spec: Spec): readonly Passage[] => spec.derive(readPassages);

function readPassages(spec: Spec): Passage[] {
  const passages: { file: SourceFile; citations: Citation[] }[] = [];
  for (const link of spec.links) {
    if (link.spec !== spec || link.id === EVERYTHING) continue;
    const { file, span, id, from } = link;
    const open = passages.at(-1)?.file === file ? passages.at(-1)?.citations : undefined;
    const last = open?.at(-1);
    const single: Citation = { span, links: [link], key: id, ids: [id] };
    const between = last ? file.text.slice(last.span.end, span.start) : '';
    if (open && from && last?.links[0] === from)
      open[open.length - 1] = {
        span: { start: from.span.start, end: span.end },
        links: [from, link],
        key: `${from.id}-${id}`,
        ids: idsBetween(spec, from.id, id),
      };
    else if (open && (!/[\r\n]/.test(between) || isSeparator(between))) open.push(single);
    else passages.push({ file, citations: [single] });
  }
  return passages;
}

export const NOTE = /^[ \t]*[(（][^()（）\r\n]*[)）]/;

/** Whether two citations with this between them are in one list. */
export const isSeparator = (between: string): boolean =>
  between.length < 400 &&
  /^[ \t]*(?:[,，、;&]\s*(?:(?:and|y)\s+)?|(?:and|y)\s+)(?:\p{L}+\.?[ \t]*)?$/iu.test(
    between.replace(NOTE, ''),
  );

/** By their numbers, so that a range is still one when an end of it is gone. */
function idsBetween({ criteria, groups }: Spec, first: string, last: string): string[] {
  const all = first.includes('.') || last.includes('.') ? criteria.all : groups;
  const between = all.filter(({ id }) => rankOf(first) < rankOf(id) && rankOf(id) < rankOf(last));
  return unique([first, ...between.map(({ id }) => id), last]);
}

const rankOf = (id: string) => id.replace(/\d+/g, (number) => number.padStart(4, '0'));

export const keyOf = ({ citations }: Passage): string => citations.map(({ key }) => key).join();

/** The least that a reworded task must share with its old title to be the same task. */
const SAME_PLACE = 0.6;
const MAX_COMPARED = 10_000;

/** For each passage of `after`, the one that it was. Tasks are ticked, renumbered and reordered, so words decide. */
export function alignPassages(
  before: readonly Passage[],
  after: readonly Passage[],
): Map<Passage, Passage> {
  const aligned = new Map<Passage, Passage>();
  const [lost, added] = [groupBy(before, placeOf), groupBy(after, placeOf)];
  for (const [place, now] of added) {
    const then = lost.get(place);
    if (!then) continue;
    lost.delete(place);
    added.delete(place);
    // Of several in the same words, one more or fewer leaves no way to tell which is which.
    if (then.length === now.length)
      for (const [at, each] of then.entries()) aligned.set(now[at] ?? each, each);
  }
  if (lost.size * added.size > MAX_COMPARED) return aligned;
  for (const [place, [now, twin]] of added) {
    if (!now || twin) continue;
    const [only, rival] = [...lost].filter(
      ([old, [then]]) =>
        then?.file.path === now.file.path &&
        keyOf(then) === keyOf(now) &&
        similarity(wordsOf(subjectIn(old)), wordsOf(subjectIn(place))) >= SAME_PLACE,
    );
    if (only?.[1][0] && !rival) aligned.set(now, only[1][0]);
  }
  return aligned;
}

/** Its file, the words of its own line, and its task's title or else the line above. */
function placeOf({ file, citations: [first] }: Passage): string {
  const line = lineAround(file.text, first?.span.start ?? 0);
  const above = file.text.slice(Math.max(0, line.start - 2000), line.start).trimEnd();
  const subject = first?.links[0].task?.entry?.title ?? above.slice(above.lastIndexOf('\n') + 1);
  const [own, about] = [slice(file.text, line), subject].map(lettersOf);
  return `${file.path}\n${own}\n${about}`;
}

const subjectIn = (place: string) => place.slice(place.lastIndexOf('\n') + 1);

const lettersOf = (text: string) =>
  text
    .replace(/\[[^\]]?\]|\b(?:and|to|through)\b/g, '')
    .replace(/[\s!-@[-`{-~–—〜～、，]+/g, ' ')
    .trim()
    .toLowerCase();
