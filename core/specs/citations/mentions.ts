import { findSpan, spanAt, type Span } from '../../base/text';
import type { SourceFile } from '../../workspace/source-file';
import { ridNumber } from '../ids';
import { linksOf } from '../task-body';

/** An id as it stands in a file. Resolving it needs the project; finding it does not. */
export type Mention = IdMention | RidMention;

export interface IdMention extends Span {
  /** Shaped like a spec id, task id, `.3`, tracker handle or G-ID. Words such as `utf-8` resolve to nothing. */
  readonly kind: 'id';
  readonly text: string;
}

export interface RidMention extends Span {
  readonly kind: 'rid';
  readonly first: string;
  /** The end of a range such as `R1-R3`. */
  readonly last: string | undefined;
  /** The id directly in front, as in `fn-9 R2`, `fn-9's R2` or `fn-9.3/R2`. */
  readonly qualifier: string | undefined;
}

/** In document order. Comments and code blocks hold none; a code span holds ids but no R-IDs. */
export const mentionsOf = (file: SourceFile): readonly Mention[] => file.derive(parseMentions);

const TOKEN =
  /(?<![\w-])(?:(R\d{1,6}[a-z]?)(?:(?:[-–]|\.{2,3}|…| to | through )(R\d{1,6}[a-z]?))?(?!\w|\.\d)|[A-Za-z][A-Za-z0-9]{0,9}-\d+(?:-[a-z0-9]+){0,40}(?:\.\d+)?(?!\w)|G\d{1,3}(?!\w)|(?<=[\s|,([/+*`])\.\d{1,3}(?![\w%]|\.\d))/g;
const QUALIFIES = /^[`*]{0,2}(?:['’]s |\/| |#)[*]{0,2}$/;
const CONTINUES = /^(?:\/|, ?| and | ?\+ ?| & )$/;

function parseMentions(file: SourceFile): Mention[] {
  const { text } = file;
  if (!file.isMarkdown)
    return [...text.matchAll(TOKEN)].flatMap(({ 0: whole, 1: rid, index }) =>
      rid ? [] : [{ start: index, end: index + whole.length, kind: 'id' as const, text: whole }],
    );
  const { literals, outline } = file;
  const { satisfies, requires } = linksOf(file);
  const fields = [satisfies?.value, requires?.value].flatMap((value) => value ?? []);
  const mentions: Mention[] = [];
  for (const match of text.matchAll(TOKEN)) {
    const [whole, first, last] = match;
    const span = spanAt(match.index, whole.length);
    // Spreading `span` would make each mention several times larger, and slower to build.
    const { start, end } = span;
    const literal = findSpan(literals, span.start)?.kind;
    if (literal && (first || literal !== 'code-span')) continue;
    if (
      span.start < (outline.frontmatter?.end ?? 0) &&
      !fields.some((field) => findSpan([field], span.start))
    )
      continue;
    mentions.push(
      first
        ? {
            start,
            end,
            kind: 'rid',
            first,
            last,
            qualifier: qualifierOf(text, span, mentions.at(-1)),
          }
        : { start, end, kind: 'id', text: whole },
    );
  }
  return mentions;
}

function qualifierOf(text: string, span: Span, previous: Mention | undefined): string | undefined {
  if (!previous || span.start - previous.end > 8) return undefined;
  const between = text.slice(previous.end, span.start);
  if (previous.kind === 'id')
    return QUALIFIES.test(between) && previous.text.includes('-') ? previous.text : undefined;
  return CONTINUES.test(between) ? previous.qualifier : undefined;
}

/** Whether the mention names `id`, itself or inside its range. */
export function covers({ first, last }: RidMention, id: string): boolean {
  if (id === first || id === last) return true;
  if (!last) return false;
  const [from, at, to] = [ridNumber(first), ridNumber(id), ridNumber(last)];
  return from === to ? at === from && first < id && id < last : from <= at && at <= to;
}
