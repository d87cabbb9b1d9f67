import { isDeepStrictEqual } from 'node:util';
import { isRecord, unique } from '../base/collections';
import { matchLineEndings } from '../base/edits';
import { withJson } from './json-edits';

/** The merged text, or what stands in the way. */
export type Merged = { readonly text: string } | { readonly clashes: readonly string[] };

const HUNK = /^<{7}.*\r?\n([^]*?)(?:^\|{7}.*\r?\n([^]*?))?^={7}\r?\n([^]*?)^>{7}.*(?:\r?\n)?/gm;

export interface Sides {
  /** Absent if both sides added the file, or if nothing records it. */
  readonly base: string | undefined;
  readonly ours: string;
  readonly theirs: string;
}

/** Each side of a conflicted text, with whatever has been merged already. */
export const sidesOf = (text: string): Sides => ({
  ours: text.replace(HUNK, '$1'),
  base: /^\|{7}/m.test(text) ? text.replace(HUNK, '$2') : undefined,
  theirs: text.replace(HUNK, '$3'),
});

/** Keeps what either side added, and drops what either removed. Nothing if a side is not JSON. */
export function mergeJson({ base, ours, theirs }: Sides): Merged | undefined {
  const [original, mine, other] = [base, ours, theirs].map(parse);
  if (mine === undefined || other === undefined) return undefined;
  const clashes: string[] = [];
  const value = mergeValues(original, mine, other, '', clashes);
  return clashes.length > 0 ? { clashes } : { text: withJson(ours, value) };
}

function parse(text: string | undefined): unknown {
  if (text === undefined) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function mergeValues(
  base: unknown,
  ours: unknown,
  theirs: unknown,
  at: string,
  clashes: string[],
): unknown {
  if (isDeepStrictEqual(ours, theirs) || isDeepStrictEqual(base, theirs)) return ours;
  if (isDeepStrictEqual(base, ours)) return theirs;
  const isList = Array.isArray(ours) && Array.isArray(theirs);
  if (isList || (isRecord(ours) && isRecord(theirs))) {
    const [original, mine, other] = [entriesOf(base), entriesOf(ours), entriesOf(theirs)];
    const entries = unique([...mine.keys(), ...other.keys()])
      .map((key): [string, unknown] => [
        key,
        mergeValues(original.get(key), mine.get(key), other.get(key), `${at}.${key}`, clashes),
      ])
      .filter(([, value]) => value !== undefined);
    return isList ? entries.map(([, value]) => value) : Object.fromEntries(entries);
  }
  if (/^\.(?:version|projectRev|pkgRev)$/.test(at))
    return String(ours).localeCompare(String(theirs), 'en', { numeric: true }) > 0 ? ours : theirs;
  const describeValue = (value: unknown) =>
    value === undefined ? 'removed' : JSON.stringify(value);
  clashes.push(
    `${at.slice(1)} is ${describeValue(ours)} on one side and ${describeValue(theirs)} on the other`,
  );
  return ours;
}

/** A route is known by its task, and any other element by its value. */
function entriesOf(value: unknown): Map<string, unknown> {
  if (!Array.isArray(value)) return new Map(isRecord(value) ? Object.entries(value) : []);
  const keyOf = (element: unknown) =>
    isRecord(element) && typeof element.task === 'string' ? element.task : JSON.stringify(element);
  return new Map(value.map((element) => [keyOf(element), element]));
}

/** Joins conflicts that are all table rows, each known by its first cell. */
export function mergeRows(text: string, base: string | undefined): Merged {
  const clashes: string[] = [];
  const rowsOf = (lines: string) =>
    Object.fromEntries(
      (lines.match(/^\|.*/gm) ?? []).map((row) => [` ${row.split('|')[1]?.trim() ?? ''}`, row]),
    );
  const merged = text.replace(
    HUNK,
    (hunk, ours: string, inner: string | undefined, theirs: string) => {
      if (/^[^|\r\n]/m.test(ours + theirs)) clashes.push('both sides changed the same prose');
      const rows = mergeValues(
        rowsOf(inner ?? base ?? ''),
        rowsOf(ours),
        rowsOf(theirs),
        '',
        clashes,
      );
      const lines = Object.values(rows as Record<string, string>).map((row) => `${row}\n`);
      return matchLineEndings(hunk, lines.join(''));
    },
  );
  return clashes.length > 0 ? { clashes } : { text: merged };
}
