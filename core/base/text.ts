/** A half-open range of UTF-16 offsets. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Zero-based, in UTF-16 units, as editors count. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

export interface Range {
  readonly start: Position;
  readonly end: Position;
}

/** Converts between offsets and positions in one text. */
export class Lines {
  private readonly starts = [0];

  constructor(private readonly text: string) {
    const lineBreak = /\r\n?|\n/g;
    while (lineBreak.test(text)) this.starts.push(lineBreak.lastIndex);
  }

  positionAt(offset: number): Position {
    const line = Math.max(0, countWhile(this.starts, (start) => start <= offset) - 1);
    return { line, character: offset - (this.starts[line] ?? 0) };
  }

  offsetAt({ line, character }: Position): number {
    const { start, end } = this.span(line);
    return Math.min(start + character, end);
  }

  rangeOf({ start, end }: Span): Range {
    return { start: this.positionAt(start), end: this.positionAt(end) };
  }

  /** The line without its line break. */
  span(line: number): Span {
    const { text, starts } = this;
    const [start, next] = [starts[line] ?? starts.at(-1) ?? 0, starts[line + 1]];
    if (next === undefined) return { start, end: text.length };
    return { start, end: next - (next - start > 1 && text.startsWith('\r\n', next - 2) ? 2 : 1) };
  }
}

/** The line that holds `offset`, without its line break. */
export function lineAround(text: string, offset: number): Span {
  let start = offset;
  while (start > 0 && !isLineBreak(text.charCodeAt(start - 1))) start--;
  let end = offset;
  while (end < text.length && !isLineBreak(text.charCodeAt(end))) end++;
  return { start, end };
}

const isLineBreak = (code: number) => code === 10 || code === 13;

/** The whole lines that `span` touches, with the last line break. */
export function wholeLines(text: string, span: Span): Span {
  const { end } = lineAround(text, span.end);
  const lineBreak = text.startsWith('\r\n', end) ? 2 : 1;
  return { start: lineAround(text, span.start).start, end: Math.min(text.length, end + lineBreak) };
}

export const slice = (text: string, { start, end }: Span): string => text.slice(start, end);

export const spanAt = (start: number, length: number): Span => ({ start, end: start + length });

/** True at both ends too, as a caret touches the word beside it. */
export const touches = ({ start, end }: Span, offset: number): boolean =>
  start <= offset && offset <= end;

export function trimSpan(text: string, span: Span): Span {
  const content = slice(text, span);
  return spanAt(span.end - content.trimStart().length, content.trim().length);
}

/** The matches of a global pattern. `matchAll` copies its pattern, which costs more than a short text. */
export function findAll(text: string, pattern: RegExp, from = 0): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = from;
  for (let match; (match = pattern.exec(text));) {
    matches.push(match);
    if (match[0] === '') pattern.lastIndex++;
  }
  return matches;
}

/** The span that holds `offset`, among spans that are sorted and do not overlap. */
export function findSpan<T extends Span>(spans: readonly T[], offset: number): T | undefined {
  const span = spans[countWhile(spans, ({ start }) => start <= offset) - 1];
  return span && offset < span.end ? span : undefined;
}

/** The length of the prefix that satisfies `holds`, by binary search. */
export function countWhile<T>(sorted: readonly T[], holds: (item: T) => boolean): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(sorted[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}
