import { groupBy } from '../../../base/collections';
import type { Declaration } from './declarations';

export interface Declared<File> {
  readonly file: File;
  readonly declaration: Declaration;
}

/** The declarations that fit a test's titles best. One whose own title is computed falls to its parent. */
export type Matcher<File> = (titles: readonly string[]) => Declared<File>[];

const PREFIX = 8;

/** `isSure` says that the test is in one of these files, so that a suite may go unreported. */
export function matcherFor<File>(all: readonly Declared<File>[], isSure: boolean): Matcher<File> {
  const parts = new Map(all.map(({ declaration }) => [declaration, partsOf(declaration.title)]));
  const partsFor = (declaration: Declaration) => parts.get(declaration) ?? [];
  const plain = groupBy(all, ({ declaration }) => normal(declaration.title));
  // By their first letters, or every test would be compared with every title that has a placeholder.
  const patterns = groupBy(
    all.filter(({ declaration }) => partsFor(declaration).length > 1),
    ({ declaration }) => partsFor(declaration)[0]?.slice(0, PREFIX),
  );
  const patternsFor = (title: string) =>
    Array.from({ length: Math.min(PREFIX, title.length) + 1 }, (_, size) => title.slice(0, size))
      .flatMap((start) => patterns.get(start) ?? [])
      .filter(({ declaration }) => fits(partsFor(declaration), title));
  // Jest and Mocha join the titles with spaces.
  const joined = groupBy(all, ({ declaration }) =>
    normal(chainOf(declaration).reduce((text, { title }) => `${text} ${title}`, '')),
  );

  function score({ declaration }: Declared<File>, titles: readonly string[]): number {
    let [from, first, matched, missed, letters] = [0, -1, 0, 0, 0];
    for (const each of chainOf(declaration)) {
      const at = titles.findIndex((title, index) => index >= from && fits(partsFor(each), title));
      if (at < 0 && (each === declaration || !isSure)) return -Infinity;
      if (at < 0) missed++;
      else {
        [from, first, matched] = [at + 1, first < 0 ? at : first, matched + 1];
        letters += partsFor(each).join('').length + (partsFor(each).length === 1 ? 1 : 0);
      }
    }
    if (letters === 0 && !isSure) return -Infinity;
    return -1e9 * missed - 1e7 * first + 1e5 * matched + letters;
  }

  return (written) => {
    const titles = written.map(normal);
    const whole = titles.length === 1 ? joined.get(titles.join()) : undefined;
    if (whole) return whole;
    const candidates = new Set([
      ...titles.flatMap((title) => [title, bare(title)].flatMap((key) => plain.get(key) ?? [])),
      ...titles.flatMap(patternsFor),
    ]);
    const scored = groupBy(candidates, (each) => score(each, titles));
    const best = Math.max(...scored.keys());
    return best === -Infinity ? [] : (scored.get(best) ?? []);
  };
}

/** Outermost first. */
export const chainOf = (declaration: Declaration | undefined): Declaration[] =>
  declaration ? [...chainOf(declaration.parent), declaration] : [];

/** Go writes a subtest's spaces as underscores. */
const normal = (title: string) => title.replace(/[\s_]+/g, ' ').trim();

/** Without pytest's `[2]`, JUnit's `(int)[2]` and Go's `#01`. */
const bare = (title: string) => title.replace(/(?<=\w)[[(].*$|#\d+$/s, '');

/** The fixed text between placeholders. */
const partsOf = (title: string) =>
  title
    .split(/\$\{[^{}]*\}|#\{[^{}]*\}|\$[\w.#]+|%[+#]?[\d.]{0,5}[sdifjopvqtO#$]/)
    .map((part) => normal(part.replaceAll('%%', '%')));

function fits(parts: readonly string[], title: string): boolean {
  const [first = '', ...rest] = parts;
  const last = rest.pop();
  if (last === undefined) return first === title || first === bare(title);
  if (!title.startsWith(first)) return false;
  let at = first.length;
  for (const part of rest) {
    const found = title.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return title.length - last.length >= at && title.endsWith(last);
}
