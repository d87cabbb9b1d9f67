import { spanAt, type Span } from '../../base/text';
import { compareRids } from '../../specs/ids';

/** What a citation says, apart from where it stands. */
export interface Cited {
  /** The spec as it is named, in lower case and without a task's number: `fn-7`, `fn-7-login`, `wor-17`. */
  readonly spec: string;
  readonly first: string;
  /** The end of a range such as `R1–R3`. */
  readonly last?: string | undefined;
}

/** One R-ID or range after a spec or task id. The span is that of the R-ID or the range. */
export interface SourceCitation extends Cited, Span {
  /** The `3` of `fn-7.3`. */
  readonly task: string | undefined;
  /** Where the spec or task id is written. The R-IDs of a list share it. */
  readonly name: Span;
  /** Where the end of the range is written. */
  readonly lastStart: number;
  /** As in `test_fn_7_r2`. */
  readonly inIdentifier: boolean;
  /** It may start a clause of its own, as the R2 does in "Unlike fn-2 R1, R2 needs no switch". */
  readonly loose: boolean;
}

/**
 * Each spec or task id that is directly followed by R-IDs, in order. It knows no project, so
 * `utf-8 R2` is found too, and resolves to nothing.
 */
export function findCitations(text: string): SourceCitation[] {
  if (!HAS_RID.test(text)) return [];
  return [...inWords(text), ...inIdentifiers(text)].sort((a, b) => a.start - b.start);
}

// Every repetition is bounded, so the time is linear.
const HAS_RID = /(?:\bR|_[rR])\d/;
const KEY = '[A-Za-z][A-Za-z0-9]{0,9}';
const GAP = String.raw`[ \t\u00a0]`;
const MARK = '[*`]{0,2}';
const RID = String.raw`R\d{1,6}[a-z]?`;
// A colon and a space start a sentence, whose R-ID may be any spec's.
const NAME = new RegExp(
  String.raw`(?<![A-Za-z0-9])(?!R\d)(?<spec>${KEY}-\d{1,9}(?:-[a-z0-9]{1,60}){0,40})(?:\.(?<task>\d{1,6}))?` +
    String.raw`(?=(?<lead>${MARK}(?:[:：]|${GAP}{0,4}[,/(，（]${GAP}{0,4}|${GAP}{1,4})${MARK})R\d)`,
  'g',
);
const MEMBER = new RegExp(
  String.raw`(?<first>${RID})(?:(?:[-–…]|\.{2,3}| – )(?<last>${RID})|[-–](?<short>\d{1,3}))?(?!\w|\.\d)`,
  'y',
);
const JOINT = new RegExp(
  String.raw`${MARK}(?:,? and |${GAP}{0,4}[/,+&，、]${GAP}{0,4})${MARK}(?=R\d)`,
  'y',
);

function* inWords(text: string): Generator<SourceCitation> {
  for (const { 0: written, index, groups = {} } of text.matchAll(NAME)) {
    const { spec = '', task, lead = '' } = groups;
    const name = spanAt(index, written.length);
    let [at, joint] = [name.end + lead.length, ''];
    for (let member; (member = matchAt(MEMBER, text, at));) {
      const { first = '', short, last = short && `R${short}` } = member.groups ?? {};
      const after = at + member[0].length;
      // "R5-2" is no range.
      const isRange = last !== undefined && compareRids(first, last) < 0;
      const end = isRange ? after : at + first.length;
      const next = matchAt(JOINT, text, after)?.[0];
      yield {
        start: at,
        end,
        spec: spec.toLowerCase(),
        task,
        name,
        first,
        last: isRange ? last : undefined,
        lastStart: isRange ? end - (short ?? last).length : end,
        inIdentifier: false,
        loose: !next && /,|and/.test(joint) && /^ \p{L}/u.test(text.slice(after, after + 3)),
      };
      if (!next) break;
      [at, joint] = [after + next.length, next];
    }
  }
}

// `Fn` may also follow another word directly, as in Go's `TestFn_7_R2`.
const IDENTIFIER = new RegExp(
  String.raw`(?:(?<![A-Za-z0-9])(?![A-Za-z0-9]{0,7}[a-z]F[nN]_)(?<key>${KEY})|(?<=[a-z])F[nN])` +
    String.raw`_(?<number>\d{1,9})(?:_(?<task>\d{1,6}))?(?=_[rR]\d)`,
  'g',
);
const IDENTIFIER_MEMBER = /_[rR](\d{1,6}[a-z]?)(?![a-z0-9])/y;

function* inIdentifiers(text: string): Generator<SourceCitation> {
  for (const { 0: written, index, groups = {} } of text.matchAll(IDENTIFIER)) {
    const { key = 'fn', number = '', task } = groups;
    const name = spanAt(index, written.length);
    for (let at = name.end, member; (member = matchAt(IDENTIFIER_MEMBER, text, at));) {
      const start = at + 1;
      at += member[0].length;
      yield {
        start,
        end: at,
        spec: `${key.toLowerCase()}-${number}`,
        task,
        name,
        first: `R${member[1] ?? ''}`,
        last: undefined,
        lastStart: at,
        inIdentifier: true,
        loose: false,
      };
    }
  }
}

function matchAt(sticky: RegExp, text: string, offset: number): RegExpExecArray | null {
  sticky.lastIndex = offset;
  return sticky.exec(text);
}
