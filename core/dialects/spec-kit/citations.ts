import { findAll, findSpan, spanAt, type Span } from '../../base/text';
import type { SourceFile } from '../../workspace/source-file';
import { proseOf } from '../folders/prose';
import { CRITERION_ID } from './definitions';

/** An id as the text has it. What it means depends on what the spec defines. */
export interface CitedId {
  readonly id: string;
  readonly span: Span;
  /** The start of the range that it ends. */
  readonly from?: CitedId;
  /** The number or folder of the spec that is named before it. */
  readonly owner?: string;
  readonly isLoose: boolean;
}

/** In document order. */
export const citedIdsOf = (file: SourceFile): readonly CitedId[] => file.derive(parseCitations);

const FIRST = new RegExp(
  String.raw`(?<![A-Za-z\d]|[A-Z]-)(?:${CRITERION_ID}|US\d{1,3}[a-z]?(?![A-Za-z\d]))`,
  'g',
);
/** A number after a comma is no short id, as in `FR-001, 009-name/FR-002`. */
const NEXT = new RegExp(
  String.raw`(?:(?<range>\.{2,3}|[〜～~–…]|-(?=[A-Z])| (?:through|\.\.|[〜～…]) )|/)(?:(?<whole>${CRITERION_ID})|(?<short>\d{1,4}[a-z]?)(?![A-Za-z\d%]|[-.]\w))`,
  'y',
);
const OWNER =
  /(?:(?<![\w.-])(?<folder>\d{3,}(?:-[\w-]{1,80})?)\/|\b(?:spec|feature) (?<named>\d{3,}(?:-[\w-]{1,80})?)(?:'s| の)? ?)$/i;
const OTHER_SPEC = /\b(?:spec|feature)s?[ /]\d{3}|(?<![\w./-])(?:0\d\d|\d{3}-[a-z][\w-]*)[ /]/i;
const RETIRED =
  /\b(?:retired|removed|deleted|dropped|superseded|withdrawn|obsolete|former(?:ly)?)\b|廃止|欠番|旧/i;
/** How much of a line around an id is read for such words. */
const NEAR = 40;

function parseCitations(file: SourceFile): CitedId[] {
  const prose = proseOf(file);
  const cited: CitedId[] = [];
  for (const { 0: id, index } of findAll(prose, FIRST)) {
    if (index < (cited.at(-1)?.span.end ?? 0)) continue;
    const span = spanAt(index, id.length);
    const before = /[^\r\n]*$/.exec(prose.slice(Math.max(0, index - 3 * NEAR), index))?.[0] ?? '';
    const after = /^[^\r\n]*/.exec(prose.slice(span.end, span.end + NEAR))?.[0] ?? '';
    const { folder, named } = OWNER.exec(before)?.groups ?? {};
    const owner = folder ?? named;
    const isExample = findSpan(file.literals, index) !== undefined;
    if (id.startsWith('US')) {
      const isTag = /\[[^\]]*$/.test(before) && /^[^[]*\]/.test(after);
      cited.push({ id, span, owner, isLoose: isExample || !isTag });
      continue;
    }
    const isLoose =
      isExample ||
      RETIRED.test(before.slice(-NEAR) + after) ||
      (owner === undefined && OTHER_SPEC.test(before));
    cited.push(...readRun(prose, { id, span, owner, isLoose }));
  }
  return cited;
}

/** `FR-001..005` and `FR-006/008/FR-010`, from their first id. */
function readRun(prose: string, first: CitedId): CitedId[] {
  const run = [first];
  for (let last = first; ;) {
    NEXT.lastIndex = last.span.end;
    const { range, whole, short } = NEXT.exec(prose)?.groups ?? {};
    const written = whole ?? short;
    const [, lead = '', digits = ''] = /^(.*-)(\d+)[a-z]?$/.exec(last.id) ?? [];
    // In `FR-006/2` the number is something else.
    if (!written || (short && short.replace(/\D/, '').length < digits.length)) return run;
    const id = whole ?? lead + written;
    last = {
      ...first,
      id,
      span: spanAt(NEXT.lastIndex - written.length, written.length),
      from: range !== undefined && id.startsWith(lead) ? last : undefined,
    };
    run.push(last);
  }
}
