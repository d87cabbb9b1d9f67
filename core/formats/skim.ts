import type { Span } from '../base/text';
import type { Heading } from './blocks';
import { findFrontmatter } from './frontmatter';
import type { Outline } from './outline';
import { Scanner, withLineFeeds } from './scanner';

/** The part of an outline that most checks need, at a fraction of its cost. */
export interface Skim {
  /** Those that open a section. */
  readonly headings: readonly Heading[];
  /** What the whole outline holds beneath one of them. It may run one line further. */
  outlineOf(section: Span): Omit<Outline, 'frontmatter'>;
}

/** The lines that may start or end a heading, a fence or an HTML block outside any list or quote. */
const LANDMARK = new RegExp(
  String.raw`\n(?:${[
    // These end every list, quote and paragraph, so what stands before them has no say.
    /(#{1,6}[ \t]|```[\w-]*\r?\n)/,
    / {0,3}(?:#|```|~~~|<(?!!--[^\n]*-->))/,
    /(?<!\n\r?\n) {0,3}[=-]+[ \t]*(?:\r?\n|$)/,
  ]
    .map(({ source }) => source)
    .join('|')})`,
  'g',
);

/** Passes over the prose and the lists between one heading and the next. */
export function skim(written: string): Skim {
  const text = withLineFeeds(written);
  const scanner = new Scanner(text);
  const first = findFrontmatter(text)?.end ?? 0;
  for (let next = scanner.readLines(first, first + 1); next < text.length;) {
    LANDMARK.lastIndex = next - 1;
    const found = LANDMARK.exec(text);
    if (!found) break;
    const line = found.index + 1;
    const open = scanner.openAtTop;
    const mayJump = open === 'fence' || (open !== 'html' && found[1] !== undefined);
    next = scanner.readLines(mayJump ? line : next, line + 1);
  }
  return {
    headings: scanner.headings.filter(({ nested }) => !nested),
    outlineOf({ start, end }) {
      const part = new Scanner(text);
      part.readLines(start, end);
      return part;
    },
  };
}
