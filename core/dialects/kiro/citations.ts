import { findAll, spanAt, type Span } from '../../base/text';
import { EVERYTHING } from '../../specs/links';
import type { SourceFile } from '../../workspace/source-file';
import { proseOf } from '../folders/prose';
import { REQUIREMENT_WORD } from './requirements';

export interface CitedId {
  readonly id: string;
  readonly span: Span;
  /** The start of the range that it ends. */
  readonly from?: CitedId;
  readonly isLoose?: boolean;
}

/** In document order. */
export const citedIdsOf = (file: SourceFile): readonly CitedId[] => file.derive(parseCitations);

const GAP = String.raw`[^\S\r\n]{0,8}`;
const LABEL = new RegExp(
  [
    // A line of its own: `_Requirements: 1.1_`, `**Validates: Requirements 1.1**`.
    String.raw`^[ \t]{0,40}(?:[-*+]${GAP})?[_*]{0,3}(?<line>${REQUIREMENT_WORD}[_*]{0,3}${GAP}[:：]|Validates[_*]{0,3}${GAP}[:：][_*]{0,3}${GAP}${REQUIREMENT_WORD})[_*]{0,3}${GAP}`,
    // At the end of a task's own line.
    String.raw`(?<= )_(?<late>${REQUIREMENT_WORD})[:：]${GAP}`,
    // In a sentence: `(Requirement 2.1)`.
    String.raw`(?<![A-Za-z\d])${REQUIREMENT_WORD}[:：]?${GAP}(?=\d+\.\d)`,
  ].join('|'),
  'gimu',
);
const ALL = /(?:all|todos|todas)(?![a-z])|所有|全部|全要件|全体|すべて|全て/iy;
const ID = new RegExp(
  String.raw`(?:${REQUIREMENT_WORD}${GAP})?(\d{1,4}(?:\.\d{1,4}){0,2})(\.[x*])?(?![A-Za-z\d%]|\.[\dx])`,
  'iuy',
);
const NOTE = String.raw`(?:${GAP}[(（][^()（）\r\n]{0,300}[)）])?`;
const NEXT = new RegExp(
  String.raw`${NOTE}${GAP}(?:(?<range>[-–—~〜～]|to\b|through\b)|[,，、;](?:${GAP}(?:and|y)\b)?(?:${GAP}\r?\n[ \t]{1,40})?|(?:and|y)\b|&)${GAP}`,
  'iy',
);
/** What may follow a whole requirement's number. In "3 retries" it is a count. */
const AFTER_NUMBER = /[^\S\r\n]*(?:$|[^\p{L}\s]|(?:and|y|to|through)\b|全)/muy;

function parseCitations(file: SourceFile): CitedId[] {
  const prose = proseOf(file);
  const cited: CitedId[] = [];
  let end = 0;
  for (const { 0: label, index, groups } of findAll(prose, LABEL)) {
    if (index < end) continue;
    const isLoose = (groups?.line ?? groups?.late) === undefined;
    const list = readList(prose, index + label.length, isLoose);
    const at = list.at(-1)?.span.end ?? index + label.length;
    // Without emphasis it may be a sentence: "Requirement: 2.5 seconds at most".
    const isSentence = !/[_*]/.test(label.replace(/^\s*\* /, '')) && matchAt(prose, at, WORD);
    for (const each of isSentence && list.length === 1 ? list.map(loosen) : list) cited.push(each);
    if (!isLoose && /[_*]/.test(label)) cited.push(...readAfterProse(prose, at));
    end = cited.at(-1)?.span.end ?? end;
  }
  return cited;
}

const WORD = / \p{L}/uy;
const loosen = (cited: CitedId) => ({ ...cited, isLoose: true });

const PROSE = /[^\r\n,，、(（_*]{0,80}[,，、] ?(?=\d{1,4}\.\d)/y;

/** The rest of a list such as `NFR-1, 9.2`. */
function readAfterProse(prose: string, start: number): CitedId[] {
  const comma = matchAt(prose, start, /[,，、]?/y)?.[0] ?? '';
  const skipped = matchAt(prose, start + comma.length, PROSE);
  return skipped ? readList(prose, skipped.index + skipped[0].length, true) : [];
}

/** It stops at the first thing that is no id, since prose holds numbers too. */
function readList(prose: string, start: number, isLoose: boolean): CitedId[] {
  const all = matchAt(prose, start, ALL);
  if (all) return [{ id: EVERYTHING, span: spanAt(start, all[0].length) }];
  const list: CitedId[] = [];
  let [at, isRange] = [start, false];
  for (let match; (match = matchAt(prose, at, ID));) {
    const { 0: whole, 1: written = '', 2: wildcard = '' } = match;
    at += whole.length;
    if (!written.includes('.') && !matchAt(prose, at, AFTER_NUMBER)) break;
    const from = isRange ? list.at(-1) : undefined;
    // In `1.1-7` the end is a criterion of the same requirement.
    const lead = from && !written.includes('.') ? from.id.replace(/\d+$/, '') : '';
    const span = spanAt(at - wildcard.length - written.length, written.length);
    list.push({ id: (wildcard ? '' : lead) + written, span, from, isLoose });
    const next = matchAt(prose, at, NEXT);
    if (!next) break;
    at += next[0].length;
    isRange = next.groups?.range !== undefined;
  }
  return list;
}

function matchAt(text: string, offset: number, sticky: RegExp): RegExpExecArray | null {
  sticky.lastIndex = offset;
  return sticky.exec(text);
}
