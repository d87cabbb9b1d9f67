import { sha256 } from '../../base/digest';
import { countWhile, findSpan, lineAround, slice, spanAt, type Span } from '../../base/text';
import type { Block } from '../../formats/blocks';
import type { Section } from '../../formats/sections';
import type { SourceFile } from '../../workspace/source-file';
import { withoutComments } from '../criteria/criterion-label';

/** A `flow-next:question` or `flow-next:answer` comment, read as far as it can be. */
export interface Marker extends Span {
  readonly kind: 'question' | 'answer';
  readonly id: string | undefined;
  readonly idSpan: Span;
  /** What a fix would write. */
  readonly intended: QuestionStatus;
  /** Completes "This anchor …". */
  readonly problem: string | undefined;
}

export type QuestionStatus = 'open' | 'answered';

export interface Question {
  readonly anchor: Marker;
  /** An anchor that cannot be read counts as open: a slip must not release the spec. */
  readonly status: QuestionStatus;
  readonly text: string;
  readonly answer: string;
  /** The anchor with the bullet or paragraph that it belongs to. */
  readonly entry: Span;
  readonly inSection: boolean;
}

export interface Questions {
  readonly markers: readonly Marker[];
  readonly questions: readonly Question[];
}

export const questionsOf = (file: SourceFile | undefined): Questions =>
  file?.derive(parseQuestions) ?? NONE;

const NONE: Questions = { markers: [], questions: [] };

export const findQuestionsSection = (file: SourceFile): Section | undefined =>
  file.sections.find(isQuestionsSection);

const isQuestionsSection = (section: Section) => section.name.startsWith('open question');

export function renderMarker(kind: Marker['kind'], id: string, status: QuestionStatus): string {
  return `<!-- flow-next:${kind} id=${id}${kind === 'question' ? ` status=${status}` : ''} -->`;
}

/** flow-next's stable id: rewording a question does not change it. */
export function questionId(subject: string, stage: string, reason: string, slug: string): string {
  const key = [subject, stage, reason, slug].map((part) => part.trim()).join('\0');
  return sha256(key).slice(0, 16);
}

/** Each anchor of a paragraph reads its text, so with thousands each reads only this far. */
const MAX_SHARING = 4;

/** A marker with a mistake costs a tenth of a millisecond, and one line can hold 200,000. */
const MAX_MARKERS = 20_000;

function parseQuestions(file: SourceFile): Questions {
  const markers = [...file.text.matchAll(/<!?[-–—]{0,3}\s{0,20}flow-next:(question|answer)\b/gi)]
    .slice(0, MAX_MARKERS)
    .flatMap((match) => {
      const literal = findSpan(file.literals, match.index);
      if (literal && (literal.kind !== 'comment' || literal.start !== match.index)) return [];
      return [readMarker(file.text, literal, match)];
    });
  if (markers.length === 0) return NONE;
  const anchors = markers.filter(({ kind }) => kind === 'question');
  const entries = anchors.map((anchor, index) => findEntry(file, anchor, anchors[index + 1]));
  const sections = outermost(file.sections.filter(isQuestionsSection));
  const questions = anchors.map((anchor, index): Question => {
    const entry = entries[index] ?? anchor;
    const end = answerEnd(file, entry, entries[index + 1]);
    const [from, to] = [
      Math.max(entry.start, anchors[index - MAX_SHARING]?.end ?? 0),
      Math.min(entry.end, anchors[index + MAX_SHARING]?.start ?? Infinity),
    ];
    const beside = file.text.slice(from, anchor.start) + file.text.slice(anchor.end, to);
    return {
      anchor,
      entry,
      status: anchor.problem ? 'open' : anchor.intended,
      ...splitAnswer(beside, file.text.slice(entry.end, end)),
      inSection: findSpan(sections, anchor.start) !== undefined,
    };
  });
  return { markers, questions };
}

function outermost(sections: readonly Section[]): Section[] {
  const outer: Section[] = [];
  for (const section of sections)
    if (section.start >= (outer.at(-1)?.end ?? 0)) outer.push(section);
  return outer;
}

const WELL_FORMED = {
  question: /^<!--\s*flow-next:question\s+id=[\w.:-]+?(?:\s+status=(?:open|answered))?\s*-->$/,
  answer: /^<!--\s*flow-next:answer\s+id=[\w.:-]+?\s*-->$/,
};

function readMarker(text: string, comment: Span | undefined, opening: RegExpExecArray): Marker {
  const kind = opening[1]?.toLowerCase() === 'answer' ? 'answer' : 'question';
  const head = text.slice(opening.index, Math.min(comment?.end ?? Infinity, opening.index + 1000));
  const rest = comment ? head : slice(head, lineAround(head, 0));
  // Without a closer, the marker ends with its last key=value, and the prose after it is kept.
  const source =
    /^.*?[-–—]>/s.exec(rest)?.[0] ??
    /^.*?(?:question|answer)(?:\s+\w+=\S*)*(?: ?(?:>|--))?/is.exec(rest)?.[0] ??
    rest;
  const fields = source.replace(/(?<![-–—])[-–—]*>$/, '');
  const id = /\bid ?= ?["']?(?!status=)([\w.:-]+)["']?(?!\S)/di.exec(fields);
  const status = /\bstatus ?= ?["']?([^\s"']*)/i.exec(fields)?.[1];
  const span = spanAt(opening.index, source.length);

  const problem = () => {
    if (!source.startsWith('<!--')) return 'does not start with "<!--"';
    if (!source.endsWith('-->')) return 'does not end with "-->"';
    if (!id) return 'has no usable id';
    if (status !== undefined && status !== 'open' && status !== 'answered')
      return `has the status "${status}", which is neither "open" nor "answered"`;
    return `is not of the form ${renderMarker(kind, '…', 'open')}`;
  };
  return {
    ...span,
    kind,
    id: id?.[1],
    idSpan: id?.[1] && id.indices?.[1] ? spanAt(span.start + id.indices[1][0], id[1].length) : span,
    intended: /^an[sw]/i.test(status ?? '') ? 'answered' : 'open',
    problem: WELL_FORMED[kind].test(source) ? undefined : problem(),
  };
}

/** An anchor shares its question's bullet or line, stands before it, or closely follows it. */
function findEntry(
  { text, outline: { blocks } }: SourceFile,
  anchor: Marker,
  nextAnchor: Marker | undefined,
): Span {
  const index = countWhile(blocks, ({ start }) => start <= anchor.start) - 1;
  const [previous, own, next] = [blocks[index - 1], blocks[index], blocks[index + 1]];
  if (!own || own.end < anchor.end) return anchor;
  if (own.item) return own.item;
  if (own.start < anchor.start || text.slice(anchor.end, own.end).trim() !== '') return own;

  const isProse = (block: Block | undefined): block is Block =>
    block?.kind === 'paragraph' ||
    (block?.kind === 'heading' && text.startsWith('###', block.start));
  const adjacent = (end: number, start: number) => !/\n\s*\n/.test(text.slice(end, start));
  const after =
    isProse(next) && (next.item ?? next).end <= (nextAnchor?.start ?? Infinity)
      ? (next.item ?? next)
      : undefined;
  const before =
    previous?.kind === 'paragraph' && adjacent(previous.end, own.start)
      ? (previous.item ?? previous)
      : undefined;
  if (after && (!before || adjacent(own.end, after.start) || !/[?？]/.test(slice(text, before))))
    return { start: own.start, end: after.end };
  return { start: before?.start ?? own.start, end: own.end };
}

/** The answer may run on beneath the entry, up to the next question, sibling bullet or heading. */
function answerEnd(
  { text, outline: { headings, items } }: SourceFile,
  entry: Span,
  next: Span | undefined,
): number {
  const from = countWhile(items, ({ start }) => start < entry.end);
  const isBullet = (items[from - 1]?.start ?? -1) >= entry.start;
  const item = items[from];
  const sibling =
    isBullet && item && !ANSWER_LEAD.test(text.slice(item.contentStart, item.contentStart + 40))
      ? item
      : undefined;
  const heading = headings[countWhile(headings, ({ start }) => start < entry.end)];
  return Math.max(
    entry.end,
    Math.min(...[next, sibling, heading].map((span) => span?.start ?? text.length)),
  );
}

const ANSWER_LEAD = /^[*_]*(?:answer(?:ed)?|a|resolved|decision)[*_]*\s?[:：][*_]*/i;

function splitAnswer(entry: string, beneath: string): { text: string; answer: string } {
  const linesOf = (text: string) =>
    withoutComments(text)
      .split(/[\r\n]+/)
      .map((line) => line.replace(/^\s*(?:[-*+>]|#+|\d+[.)])(?:\s|$)/, '').trim())
      .filter(Boolean);
  const own = linesOf(entry);
  // A wrapped question ends at its last question mark. With none, the first line is the question.
  const lead = own.findIndex((line, index) => index > 0 && ANSWER_LEAD.test(line));
  const asked = own.slice(0, lead < 0 ? undefined : lead);
  const count = Math.max(1, asked.findLastIndex((line) => /[?？]/.test(line)) + 1);
  const question = own.slice(0, count).join(' ');
  const inline = question.search(/(?<=\s)(?:[*_]*(?:answer(?:ed)?|resolved|decision)[*_]*:|→|=>)/i);
  const answer = [inline < 0 ? [] : question.slice(inline), own.slice(count), linesOf(beneath)]
    .flat()
    .join(' ');
  return {
    text: inline < 0 ? question : question.slice(0, inline).trim(),
    answer: answer.replace(ANSWER_LEAD, '').trim(),
  };
}
