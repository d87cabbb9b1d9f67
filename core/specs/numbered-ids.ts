import { maxBy } from '../base/collections';
import { replace, type TextEdit } from '../base/edits';
import { slice, type Span } from '../base/text';

// Ids that end in a number, or in a number and a letter: `2.3`, `US4`, `FR-008a`, `T012`.

const LAST_NUMBER = /(?<!\d)(\d+)[a-z]?$/i;

/** What the ids of one list share: `2.` for `2.3`. */
export const stemOf = (id: string): string => id.replace(LAST_NUMBER, '');

export const lastNumberOf = (id: string): number => Number(LAST_NUMBER.exec(id)?.[1] ?? 0);

/** What the ids of one kind share: `2.3` and `10.1` have one shape. */
export const shapeOf = (id: string): string => id.replace(/\d+[a-z]?/gi, '#');

/** Above every id of its list, so that it never revives one that is cited and gone. */
export function nextUnusedId(id: string, used: readonly string[]): string | undefined {
  const digits = LAST_NUMBER.exec(id)?.[1];
  if (!digits) return undefined;
  const stem = stemOf(id);
  const highest = used.reduce(
    (high, each) => (stemOf(each) === stem ? Math.max(high, lastNumberOf(each)) : high),
    Number(digits),
  );
  return stem + String(highest + 1).padStart(digits.length, '0');
}

/** Changes the last number alone, since the rest of an id may not be written there. */
export function writeLastNumber(text: string, span: Span, id: string): TextEdit {
  const start = span.start + stemOf(slice(text, span)).length;
  return replace({ start, end: span.end }, id.slice(stemOf(id).length));
}

/** The closest of the same shape. The first number counts most. */
export function findNearest<T extends { readonly id: string }>(
  id: string,
  candidates: readonly T[],
): T | undefined {
  const [shape, numbers] = [shapeOf(id), numbersIn(id)];
  const distanceTo = (other: string) =>
    numbersIn(other).reduce((sum, each, at) => sum * 1e4 + Math.abs(each - (numbers[at] ?? 0)), 0);
  return maxBy(
    candidates.filter((each) => shapeOf(each.id) === shape),
    (each) => -distanceTo(each.id),
  );
}

const numbersIn = (id: string) => (id.match(/\d+/g) ?? []).map(Number);
