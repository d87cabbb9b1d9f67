import { findAll, slice, spanAt, trimSpan, type Span } from '../../base/text';
import { Criterion, type Scenario } from '../../specs/criteria/criterion';
import type { Delta } from '../../specs/project';
import type { SourceFile } from '../../workspace/source-file';
import { exactProseOf, wordsIn } from '../folders/prose';

// The headings are matched as OpenSpec's own parser matches them, which is stricter than Markdown.

/** A `##` heading and what stands under it. The text before the first is a part without a title. */
export interface Part {
  readonly title: string;
  readonly heading: Span;
  readonly span: Span;
  /** Present under a heading such as "ADDED Requirements". */
  readonly kind: Delta['kind'] | undefined;
  readonly blocks: readonly Block[];
}

/** One `### Requirement:`, up to the next one or the end of its part. */
export interface Block extends Name {
  readonly heading: Span;
  readonly span: Span;
  readonly scenarios: readonly Scenario[];
}

export interface Name {
  readonly name: string;
  readonly nameSpan: Span;
}

export const partsOf = (file: SourceFile): readonly Part[] => file.derive(parseParts);

const PART = /^##[^\S\r\n]+(.*)/gm;
const REQUIREMENT = /^###[^\S\r\n]*Requirement:(.*)/gim;
/** Every heading of this level is a scenario, with or without the word. */
const SCENARIO = /^####[^\S\r\n]+(?:Scenario:)?(.*)/gim;
const KINDS = ['added', 'modified', 'removed', 'renamed'] as const;

function parseParts(file: SourceFile): Part[] {
  const prose = exactProseOf(file);
  const headed = divide(prose, spanAt(0, prose.length), PART);
  const lead = spanAt(0, headed[0]?.span.start ?? prose.length);
  return [{ name: '', heading: spanAt(0, 0), span: lead }, ...headed].map(
    ({ name: title, heading, span }) => ({
      title,
      heading,
      span,
      kind: KINDS.find((kind) => title.toLowerCase() === `${kind} requirements`),
      blocks: divide(prose, span, REQUIREMENT)
        .filter(({ name }) => name !== '')
        .map((block) => ({
          ...block,
          span: trimSpan(file.text, block.span),
          scenarios: divide(prose, block.span, SCENARIO).map(({ name, span: whole }) => ({
            name,
            span: trimSpan(file.text, beforeOtherHeading(prose, whole)),
          })),
        })),
    }),
  );
}

/** Notes under a `###` of their own belong to the requirement above, but not to its last scenario. */
function beforeOtherHeading(prose: string, span: Span): Span {
  const length = slice(prose, span).search(/^#{1,3}[ \t]/m);
  return length < 0 ? span : spanAt(span.start, length);
}

/** Cuts a span at each heading that the pattern finds. Its group, which ends the line, is the name. */
function divide(prose: string, { start, end }: Span, pattern: RegExp) {
  const matches = findAll(prose.slice(start, end), pattern);
  return matches.map(({ 0: line, 1: written = '', index }, at) => {
    const heading = spanAt(start + index, line.length);
    const next = matches[at + 1];
    return {
      ...nameIn(prose, spanAt(heading.end - written.length, written.length)),
      heading,
      span: { start: heading.start, end: next ? start + next.index : end },
    };
  });
}

/** A name is trimmed, and loses a closing run of `#`. */
export function nameIn(prose: string, span: Span): Name {
  const written = slice(prose, span).trimEnd();
  const closing = written.search(/[ \t]#+$/);
  const nameSpan = trimSpan(prose, spanAt(span.start, closing < 0 ? written.length : closing));
  return { name: slice(prose, nameSpan), nameSpan };
}

/** Its text is the statement above its scenarios, or its name where it has none. */
export function criterionFrom(file: SourceFile, block: Block, id: string): Criterion {
  const { name, nameSpan, heading, span, scenarios } = block;
  const statement = { start: heading.end, end: scenarios[0]?.span.start ?? span.end };
  const read = () => wordsIn(file, statement) || name;
  return new Criterion(id, nameSpan, span, undefined, read, scenarios);
}
