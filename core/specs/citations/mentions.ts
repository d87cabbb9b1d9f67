import { findSpan, slice, spanAt, type Span } from '../../base/text';
import type { SourceFile } from '../../workspace/source-file';
import { compareRids, ridNumber } from '../ids';
import { linksOf } from '../task-body';
import { readQualifiers, type Qualifiers, type Token } from './qualifiers';

/** An id as it stands in a file. Resolving it needs the project; finding it does not. */
export type Mention = IdMention | RidMention;

export interface IdMention extends Span {
  /** Shaped like a spec id, task id, `.3`, tracker handle or G-ID. Words such as `utf-8` resolve to nothing. */
  readonly kind: 'id';
  readonly text: string;
  /** For a short task id, the spec in front of it: `fn-9` for the `.2` of `fn-9.1/.2`. */
  readonly qualifier?: string;
}

export interface RidMention extends Span, Qualifiers {
  readonly kind: 'rid';
  readonly first: string;
  /** The end of a range such as `R1-R3` or `R1-3`. */
  readonly last: string | undefined;
  /** Where the end of the range is written. */
  readonly lastStart: number;
  /** Set outside prose. A code span that holds nothing but the citation counts as prose. */
  readonly inside: 'code' | 'comment' | undefined;
}

/** In document order. Comments and code blocks hold R-IDs, marked as such, but no other ids. */
export const mentionsOf = (file: SourceFile): readonly Mention[] => file.derive(parseMentions);

const RID = String.raw`R\d{1,6}[a-z]?`;
const BLANK = String.raw`(?: |[ \t]{0,2}\r?\n[ \t>]{0,12})`;
const UP_TO = String.raw`(?:[-–…]|\.{2,3}| [-–] |${BLANK}(?:to|through)${BLANK})`;
const RANGE_END = String.raw`(?<mark>\x60|\*\*)?${UP_TO}\k<mark>(?<last>${RID})|[-–](?<short>\d{1,3})`;
const TOKEN = new RegExp(
  [
    String.raw`(?<!\w)_{0,2}(?<first>${RID})(?:${RANGE_END})?(?=_{0,2}(?!\w))(?!\.\d)`,
    String.raw`(?<![\w-])[A-Za-z][A-Za-z0-9]{0,9}-\d+(?:-[a-z0-9]+){0,40}(?:\.\d+)?(?!\w)`,
    String.raw`(?<![\w-])G\d{1,3}(?!\w)`,
    String.raw`(?<=[\s|,([/+*\x60]|\.\d{1,3}[-–])\.\d{1,3}(?![\w%]|\.\d)`,
  ].join('|'),
  'g',
);

function parseMentions(file: SourceFile): Mention[] {
  const found = [...file.text.matchAll(TOKEN)].flatMap(tokensOf);
  if (!file.isMarkdown)
    return found.flatMap(({ start, end, text, isRid }) =>
      isRid ? [] : [{ start, end, kind: 'id' as const, text }],
    );
  const { satisfies, requires } = linksOf(file);
  const fields = [satisfies?.value, requires?.value].flatMap((value) => value ?? []);
  const bodyStart = file.outline.frontmatter?.end ?? 0;
  const tokens = found.filter(
    ({ start }) => start >= bodyStart || fields.some((field) => findSpan([field], start)),
  );
  const qualifiers = readQualifiers(file, tokens);
  return tokens.flatMap((token): Mention[] => {
    // Spreading would make each mention several times larger, and slower to build.
    const { start, end, text, last, lastStart = end } = token;
    const { qualifier, loose, nearby } = qualifiers.get(token) ?? {};
    const literal = findSpan(file.literals, start);
    if (!token.isRid)
      return literal && literal.kind !== 'code-span'
        ? []
        : [{ start, end, kind: 'id', text, qualifier }];
    const isProse = !literal || (literal.kind === 'code-span' && isOnlyIds(file.text, literal));
    const inside = isProse ? undefined : literal.kind === 'comment' ? 'comment' : 'code';
    return [
      { start, end, kind: 'rid', first: text, last, lastStart, inside, qualifier, loose, nearby },
    ];
  });
}

type Found = Token & { readonly last?: string; readonly lastStart?: number };

function tokensOf({ 0: whole, index, groups = {} }: RegExpExecArray): Found[] {
  const end = index + whole.length;
  const { first, short } = groups;
  if (!first) return [{ start: index, end, text: whole, isRid: false }];
  const start = index + whole.indexOf(first);
  const one = (text: string, at: number) => ({ ...spanAt(at, text.length), text, isRid: true });
  const last = short ? `R${short}` : groups.last;
  if (!last) return [one(first, start)];
  const lastStart = end - (short ?? last).length;
  if (compareRids(first, last) < 0)
    return [{ start, end, text: first, isRid: true, last, lastStart }];
  // "R5 to R2" is no range.
  return short ? [one(first, start)] : [one(first, start), one(last, lastStart)];
}

const isOnlyIds = (text: string, span: Span) =>
  span.end - span.start < 200 &&
  /^(?:[`\s,/&+:#()]|['’]s|and|or|of)*$/.test(slice(text, span).replace(TOKEN, ''));

/** One R-ID, or a range. */
export interface Rids {
  readonly first: string;
  readonly last?: string | undefined;
}

/** Whether the mention names `id`, itself or inside its range. */
export function covers({ first, last }: Rids, id: string): boolean {
  if (id === first || id === last) return true;
  if (!last) return false;
  const [from, at, to] = [ridNumber(first), ridNumber(id), ridNumber(last)];
  return from === to ? at === from && first < id && id < last : from <= at && at <= to;
}
