import { countWhile, slice, type Span } from '../base/text';
import type { Heading } from './blocks';

/** The span is the content: from the heading's end to the next heading of its level or above. */
export interface Section extends Span {
  readonly heading: Heading;
  /** Lower case, with single spaces and without emphasis, numbering, comments or a final colon. */
  readonly name: string;
}

export function parseSections(text: string, headings: readonly Heading[]): Section[] {
  const sections: Section[] = [];
  const ends = Array<number>(7).fill(text.length);
  for (const heading of headings.toReversed()) {
    sections.push({
      start: heading.end,
      end: ends[heading.level] ?? text.length,
      heading,
      name: nameOf(slice(text, heading.title)),
    });
    ends.fill(heading.start, heading.level);
  }
  return sections.reverse();
}

function nameOf(title: string): string {
  if (/^[a-z]+(?: [a-z&/-]+){0,8}$/i.test(title)) return title.slice(0, 200).toLowerCase();
  return title
    .slice(0, 200)
    .replace(/<!--.*?-->|[*_`]/g, '')
    .replace(/\s+/g, ' ')
    .replace(/^[\d.)\s\p{Extended_Pictographic}]+|[:：]? ?$/gu, '')
    .toLowerCase();
}

/** The spans that start inside `outer`, among spans sorted by their start. */
export function within<T extends Span>(spans: readonly T[], outer: Span): T[] {
  return spans.slice(
    countWhile(spans, ({ start }) => start < outer.start),
    countWhile(spans, ({ start }) => start < outer.end),
  );
}
