import { isNear } from '../../base/spelling';
import { findSpan, lineAround, slice, spanAt, type Span } from '../../base/text';
import type { SourceFile } from '../../workspace/source-file';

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

/** A marker with a mistake costs a tenth of a millisecond, and one line can hold 200,000. */
export const MAX_MARKERS = 20_000;

/** `unread` is the first marker past the limit. Those quoted in code do not count. */
export function parseMarkers(file: SourceFile): { markers: Marker[]; unread?: Marker } {
  const markers: Marker[] = [];
  for (const opening of findOpenings(file.text)) {
    const literal = findSpan(file.literals, opening.start);
    if (literal && (literal.kind !== 'comment' || literal.start !== opening.start)) continue;
    const marker = readMarker(file.text, literal, opening);
    if (markers.length === MAX_MARKERS) return { markers, unread: marker };
    markers.push(marker);
  }
  return { markers };
}

export function renderMarker(kind: Marker['kind'], id: string, status: QuestionStatus): string {
  return `<!-- flow-next:${kind} id=${id}${kind === 'question' ? ` status=${status}` : ''} -->`;
}

/** The same text to a reader, with nothing left in it that would be taken for a marker. */
export function withoutMarkers(text: string): string {
  const parts: string[] = [];
  let from = 0;
  for (const { start } of findOpenings(text)) {
    const escaped = text[start] === '<' ? '&lt;' : `&#${text.charCodeAt(start)};`;
    parts.push(text.slice(from, start), escaped);
    from = start + 1;
  }
  return parts.join('') + text.slice(from);
}

/** A marker up to the end of its name. */
interface Opening extends Span {
  readonly kind: Marker['kind'];
  /** Its name or its `<` is wrong, so only its fields show that it is one. */
  readonly isGuessed: boolean;
}

const SIGN = /<!?[-–—]{0,3}\s{0,20}flow-next:(question|answer)\b|\s(?:id|status) ?=/gi;

function* findOpenings(text: string): Generator<Opening> {
  let end = 0;
  for (const { 0: sign, 1: name, index } of text.matchAll(SIGN)) {
    const opening: Opening | undefined = name
      ? {
          ...spanAt(index, sign.length),
          kind: name.toLowerCase() === 'answer' ? 'answer' : 'question',
          isGuessed: false,
        }
      : guessOpening(text, index);
    if (!opening || opening.start < end) continue;
    end = opening.end;
    yield opening;
  }
}

/** What is left of `<!--`, and a name. With nothing left of it, the name alone. */
const OPENED = /(?:<[! ]{0,2}[-–—]{0,3}|![-–—]{1,3}|(?<![\w-])[-–—]{2,3})\s*(\w[\w\s:：;./–-]*)$/;
const BARE = /\b(flow[\w :：-]{0,20})$/i;

/** The misspelt opening that stands before the field at `end`, if there is one. */
function guessOpening(text: string, end: number): Opening | undefined {
  const from = Math.max(0, end - 48);
  const before = text.slice(from, end);
  const after = /^.[^\r\n<]*/s.exec(text.slice(end, end + 200))?.[0] ?? '';
  for (const pattern of [OPENED, BARE]) {
    const found = pattern.exec(before);
    if (!found || !(found[0].startsWith('<') || after.includes('-->'))) continue;
    const start = from + found.index;
    const name = found[1]?.replace(/[^a-z]/gi, '') ?? '';
    // An escaped marker is quoted text.
    if (/(?:\\|&(?:lt|#\d+);[-!–—\s]*)$/.test(text.slice(Math.max(0, start - 32), start)))
      return undefined;
    const isQuestion =
      isNear(name, 'flownextquestion') ||
      (found[0].startsWith('<!--') &&
        isNear(name.slice(-8), 'question') &&
        /\sstatus=(?:open|answered)\b/.test(after));
    if (isQuestion || isNear(name, 'flownextanswer'))
      return { start, end, kind: isQuestion ? 'question' : 'answer', isGuessed: true };
  }
  return undefined;
}

const WELL_FORMED = {
  question: /^<!--\s*flow-next:question\s+id=[\w.:-]+?(?:\s+status=(?:open|answered))?\s*-->$/,
  answer: /^<!--\s*flow-next:answer\s+id=[\w.:-]+?\s*-->$/,
};

function readMarker(text: string, comment: Span | undefined, opening: Opening): Marker {
  const { kind, start } = opening;
  const source = slice(text, opening) + restOf(text, comment, opening);
  const fields = source.replace(/(?<![-–—])[-–—]*>$/, '');
  const id = /\bid ?= ?["']?(?!status=)([\w.:-]+)["']?(?!\S)/di.exec(fields);
  const status = /\bstatus ?= ?["']?([^\s"']*)/i.exec(fields)?.[1];
  const span = spanAt(start, source.length);

  const problem = () => {
    if (!source.startsWith('<!--')) return 'does not start with "<!--"';
    if (opening.isGuessed) return `misspells "flow-next:${kind}"`;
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
    idSpan: id?.[1] && id.indices?.[1] ? spanAt(start + id.indices[1][0], id[1].length) : span,
    intended: /^an[sw]/i.test(status ?? '') ? 'answered' : 'open',
    problem: WELL_FORMED[kind].test(source) ? undefined : problem(),
  };
}

/** What follows the name. Without a closer, it ends with the last key=value, and the prose after it is kept. */
function restOf(text: string, comment: Span | undefined, opening: Opening): string {
  const head = text.slice(opening.end, Math.min(comment?.end ?? Infinity, opening.start + 1000));
  // The scanner lets a misspelt marker that is not closed run on to the end of another comment.
  const rest = opening.isGuessed
    ? (head.split(/<!--|[\r\n](?!\s*(?:\w+=|-->))/, 1)[0] ?? '')
    : comment
      ? head
      : slice(head, lineAround(head, 0));
  return (/^.*?[-–—]>/s.exec(rest) ?? /^(?:\s+\w+=\S*)*(?: ?(?:>|--))?/.exec(rest))?.[0] ?? '';
}
