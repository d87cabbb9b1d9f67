import { replace, type TextEdit } from '../../base/edits';
import { slice, spanAt, type Span } from '../../base/text';
import { isRid } from '../ids';

/** The start of a line that looks like a criterion, such as `**R4 (battery):**`. */
export type Label = ReadLabel | MalformedLabel;

interface LabelBase {
  /** With a capital R and a small suffix. For a malformed label, the id that was probably meant. */
  readonly id: string;
  readonly idSpan: Span;
}

export interface ReadLabel extends LabelBase {
  readonly kind: 'read';
  /** The markup between the id and the text: closing emphasis, or the delimiter of a plain label. */
  readonly close: Span;
  readonly emphasis: string;
  /** The id is set off by a colon or dash, or is the whole of the emphasis. */
  readonly delimited: boolean;
  /** Reads like a remark on criteria: `R1-R3`, `R2/R3`, `R4's`. */
  readonly remark: boolean;
}

export interface MalformedLabel extends LabelBase {
  readonly kind: 'malformed';
  readonly reason: string;
}

const OPENING =
  /^((?:\[[ xX]\]\s+)?)([*_~`]{0,5})([^\S\r\n]{0,4})(R[-_ ]?(\d+)([a-z]*)(?:[a-z\d]|\.\d)*)/i;
const DELIMITER =
  /^([*_~`]{0,8}(?:\s?[(（][^()（）]{0,200}[)）])?[*_~`]{0,8})(\s*[:：]|\s+[-–—]+(?=\s)|[–—](?!R\d)|[.)](?=\s))/;

/** `span` runs from where a label would start to the end of its paragraph. */
export function parseLabel(text: string, span: Span): Label | undefined {
  const match = OPENING.exec(text.slice(span.start, Math.min(span.end, span.start + 80)));
  if (!match) return undefined;
  const { 0: whole, 2: emphasis = '', 4: written = '', 5: number = '', 6: suffix = '' } = match;
  const idSpan = spanAt(span.start + whole.length - written.length, written.length);
  const id = `R${number}${suffix.length === 1 ? suffix.toLowerCase() : ''}`;
  const rest = slice(text, { start: idSpan.end, end: span.end });
  const delimiter = DELIMITER.exec(rest);
  const bold = /\*\*|__/.test(emphasis);
  if (!delimiter && !bold) return undefined;

  const malformed = (reason: string): Label => ({ kind: 'malformed', id, idSpan, reason });
  if (!isRid(id) || written.toLowerCase() !== id.toLowerCase()) {
    return malformed(
      `"${written}" is not an R-ID. Write R, a number and at most one small letter, as in R7 or R7a.`,
    );
  }
  const closer =
    emphasis === '**' ? emphasis : Array.from(emphasis.replaceAll('~', '')).reverse().join('');
  const closeAt = closer ? rest.indexOf(closer) : (delimiter?.[1]?.length ?? 0);
  if (closeAt < 0)
    return malformed(`The emphasis around ${id} is never closed. Write "**${id}:**".`);
  return {
    kind: 'read',
    id,
    idSpan,
    emphasis,
    close: spanAt(idSpan.end + closeAt, closer ? closer.length : (delimiter?.[2]?.length ?? 0)),
    delimited: delimiter !== null || closeAt === 0,
    remark: /^(?:['’]s|\s?[-–/,+&]\s?R\d| and R\d)/.test(rest),
  };
}

/** The words after the id, on one line, without the label's markup and without comments. */
export function textAfter(text: string, label: ReadLabel, end: number): string {
  const inLabel = text.slice(label.idSpan.end, label.close.start);
  const joint = label.emphasis === '' && inLabel !== '' ? ':' : '';
  return withoutComments(inLabel + joint + text.slice(label.close.end, end))
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .replace(/^ ?(?:[:：–—]|[-.)]+(?= |$))?/, '')
    .trim();
}

export const hasText = (text: string, label: ReadLabel, end: number): boolean =>
  /^[^<]*?[a-z]/i.test(text.slice(label.idSpan.end, end)) || textAfter(text, label, end) !== '';

export function withoutComments(text: string): string {
  if (!text.includes('-->')) return text;
  return text.replace(/`[^`\n]*`|<!--(?:(?!<!--).){0,2000}?-->/gs, (match) =>
    match.startsWith('`') ? match : '',
  );
}

/** Rewrites the label, from the start of its line, in the form that flowctl reads. */
export function canonicalLabel(label: ReadLabel, lineStart: number): TextEdit[] {
  return [
    replace({ start: lineStart, end: label.idSpan.end }, `- **${label.id}`),
    replace(label.close, label.emphasis === '' ? ':**' : '**'),
  ];
}
