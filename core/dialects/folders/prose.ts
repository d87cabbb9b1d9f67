import { findAll, slice, spanAt, trimSpan, type Span } from '../../base/text';
import type { SourceFile } from '../../workspace/source-file';

/** The text with its fences and comments blanked out, so that offsets hold. Empty if it cannot be relied on. */
export const exactProseOf = (file: SourceFile): string => file.derive(blankOut);

/** The same with plain spaces for no-break ones, which come with text that is pasted from a web page. */
export const proseOf = (file: SourceFile): string => file.derive(withPlainSpaces);

const withPlainSpaces = (file: SourceFile) => exactProseOf(file).replaceAll('\u00a0', ' ');

function blankOut(file: SourceFile): string {
  const { text } = file;
  if (!file.isReadable) return '';
  const fences = /```|~~~/.test(text)
    ? file.outline.blocks.filter(({ kind }) => kind === 'fence')
    : [];
  const comments = text.includes('<!--')
    ? file.literals.filter(({ kind }) => kind === 'comment')
    : [];
  let [prose, end] = ['', 0];
  for (const span of [...fences, ...comments].sort((a, b) => a.start - b.start)) {
    prose += text.slice(end, span.start) + slice(text, span).replace(/[^\r\n]+/g, blanks);
    end = span.end;
  }
  return prose + text.slice(end);
}

const blanks = ({ length }: string) => ' '.repeat(length);

export interface ProseHeading {
  readonly level: number;
  readonly title: string;
  readonly titleStart: number;
  readonly line: Span;
  /** From the heading to the next one of its level or above. */
  readonly span: Span;
}

export const headingsOf = (file: SourceFile): readonly ProseHeading[] => file.derive(readHeadings);

function readHeadings(file: SourceFile): ProseHeading[] {
  const prose = proseOf(file);
  const ends = Array<number>(7).fill(prose.length);
  return findAll(prose, /^ {0,3}(#{1,6})[^\S\r\n]+(.*)/gm)
    .reverse()
    .map(({ 0: line, 1: marks = '', 2: title = '', index }) => {
      const span = { start: index, end: ends[marks.length] ?? prose.length };
      ends.fill(index, marks.length);
      return {
        level: marks.length,
        title: title.trim(),
        titleStart: index + line.length - title.length,
        line: spanAt(index, line.length),
        span,
      };
    })
    .reverse();
}

/** The words of a span on one line. */
export const wordsIn = (file: SourceFile, span: Span): string =>
  slice(proseOf(file), span).replace(/\s+/g, ' ').trim();

/**
 * The list entry whose first line is `line`: up to `limit`, a heading, or text that starts in the
 * first column after a blank line.
 */
export function entryFrom(file: SourceFile, line: Span, limit: number): Span {
  const below = proseOf(file).slice(line.end, limit);
  const length = below.search(
    /^ {0,3}#{1,6}\s|^-{3,}\s*$|(?<=(?:\n|\r(?!\n))[ \t]{0,80}(?:\r\n?|\n))\S/m,
  );
  const { end } = trimSpan(file.text, { ...line, end: length < 0 ? limit : line.end + length });
  return { start: line.start, end };
}
