import { countWhile, findSpan, spanAt, type Span } from '../../base/text';
import type { SourceFile } from '../../workspace/source-file';
import { parseTaskId } from '../ids';

/** An id, an R-ID or a range of R-IDs. */
export interface Token extends Span {
  readonly text: string;
  readonly isRid: boolean;
}

/** What the words around an R-ID say about whose it is. */
export interface Qualifiers {
  /** The id that it is tied to, as in `fn-9 R2`, `fn-9's R1 or R2` and `R2 of fn-9`. */
  readonly qualifier?: string;
  /** The tie has another reading: `fn-9 (R2)` may give the file's own R2 as a reason. */
  readonly loose?: boolean;
  /** The ids before it in its sentence, its parent bullet and its heading, nearest first. */
  readonly nearby?: readonly string[];
}

// Each pattern is for the words between two tokens, as `wordsBetween` gives them.
const LEADS =
  /^(?:(?:'s)? (?:(?:spec|epic)(?:'s)? )?(?:(?:acceptance )?criteri(?:on|a) |requirements? )?|[/#:])$/i;
const LEADS_LOOSELY = /^(?:(?:'s)?(?: spec| epic)? ?\(|[,:] | as | [-–—→§] ?|-)$/;
const TRAILS = /^ of (?:the )?(?:spec |epic )?$/;
const TRAILS_LOOSELY = /^ (?:(?:in|from) (?:the )?(?:spec |epic )?|\((?:(?:in|of|from) )?)$/;
const JOINS = /^(?: ?[/+&,] ?|,? (?:and|or|nor|and\/or) )$/;
const JOINS_TASKS = /^(?: ?[-–/+&,(] ?| |,? (?:and|or|to|through) | tasks? )$/;
const LINKS_TO = /^[`*]{0,2}\]\((?![a-z]+:)[^\s)]*$/;
const SENTENCE_END = /[.!?][)*_"”]*\s+[^a-z\s]|[。！？]/;

/** No tie reaches further than this many characters. */
const REACH = 300;
const MAX_NEARBY = 4;

/** For each R-ID and each short task id that has any. `tokens` are in document order. */
export function readQualifiers(file: SourceFile, tokens: readonly Token[]): Map<Token, Qualifiers> {
  const found = new Map<Token, Qualifiers>();
  const names = tokens.filter(isName);
  if (names.length === 0) return found;
  for (let index = 0; index < tokens.length; index++) {
    const [previous, token] = [tokens[index - 1], tokens[index]];
    if (token?.isRid) {
      const list = listAt(file, tokens, index);
      index += list.length - 1;
      const ties = tiesOf(file, previous, list, tokens[index + 1]);
      list.forEach((member, at) => {
        const tie = ties[at];
        found.set(member, tie && !tie.loose ? tie : { ...tie, nearby: near(file, names, member) });
      });
    } else if (previous && !previous.isRid && token?.text.startsWith('.')) {
      const qualifier = isName(previous)
        ? (parseTaskId(previous.text)?.spec ?? previous.text)
        : found.get(previous)?.qualifier;
      if (JOINS_TASKS.test(wordsBetween(file, previous, token))) found.set(token, { qualifier });
    }
  }
  return found;
}

const isName = ({ isRid, text }: Token) => !isRid && text.includes('-');

/** The R-IDs of `R1, R3, and R2`, from the one at `index`. */
function listAt(file: SourceFile, tokens: readonly Token[], index: number): Token[] {
  let end = index + 1;
  while (tokens[end]?.isRid && JOINS.test(wordsBetween(file, tokens[end - 1], tokens[end]))) end++;
  return tokens.slice(index, end);
}

/** What each member of a list is tied to, by the names on either side of the list. */
function tiesOf(
  file: SourceFile,
  before: Token | undefined,
  list: readonly Token[],
  after: Token | undefined,
): (Qualifiers | undefined)[] {
  const lead = before && isName(before) ? readLead(file, before, list[0]) : undefined;
  const trail = after && isName(after) ? readTrail(file, list.at(-1), after) : undefined;
  const isSureTrail = trail && !trail.loose;
  if (!lead || (isSureTrail && (lead.loose || lead.qualifier === trail.qualifier)))
    return list.map(() => trail);
  const loosened = { ...lead, loose: true };
  return list.map((_, at) => {
    const isLast = at === list.length - 1;
    if (at === 0) return lead;
    // In "fn-2 R1, R2 and R3 of fn-1", the middle one could go either way.
    if (isSureTrail) return isLast ? trail : loosened;
    return isLast && mayStartClause(file, list) ? loosened : lead;
  });
}

function readLead(file: SourceFile, name: Token, rid: Token | undefined): Qualifiers | undefined {
  const words = wordsBetween(file, name, rid);
  if (!rid || !(LEADS.test(words) || LEADS_LOOSELY.test(words))) return undefined;
  // A line that starts "R2:" is more likely an entry than the rest of the line above.
  const isEntry =
    /[\r\n]/.test(file.text.slice(name.end, rid.start)) &&
    /^\**:/.test(file.text.slice(rid.end, rid.end + 3));
  return isEntry ? undefined : { qualifier: name.text, loose: !LEADS.test(words) };
}

function readTrail(file: SourceFile, rid: Token | undefined, name: Token): Qualifiers | undefined {
  const words = wordsBetween(file, rid, name);
  const isLink = rid && words !== APART && LINKS_TO.test(file.text.slice(rid.end, name.start));
  if (isLink || TRAILS.test(words)) return { qualifier: name.text };
  return TRAILS_LOOSELY.test(words) ? { qualifier: name.text, loose: true } : undefined;
}

/** As the R2 does in "Unlike fn-2 R1, R2 needs no switch". */
function mayStartClause(file: SourceFile, list: readonly Token[]): boolean {
  const end = list.at(-1)?.end ?? 0;
  const joint = (back: number) => wordsBetween(file, list.at(-back - 1), list.at(-back));
  return (
    joint(1).startsWith(',') &&
    !joint(2).startsWith(',') &&
    /^[`*]{0,2}\s+\p{L}/u.test(file.text.slice(end, end + 20))
  );
}

const APART = '\n';

/** On one line, and without emphasis, link brackets, link targets and the rest of a file's name. */
function wordsBetween(file: SourceFile, left: Span | undefined, right: Span | undefined): string {
  if (!left || !right || right.start - left.end > REACH) return APART;
  const written = file.text.slice(left.end, right.start);
  if (/[\r\n]/.test(written)) {
    const block = findSpan(file.outline.blocks, left.start);
    if (block?.kind !== 'paragraph' || block.end < right.start) return APART;
  }
  return written
    .replace(/^\.md(?:#[\w-]*)?(?:\)(?= ))?|\]\([^\s)]*\)|[`*_[\]]/g, '')
    .replace(/[\r\n][\s>]*/g, ' ')
    .replace(/\s+/g, ' ')
    .replace('’', "'");
}

function near(file: SourceFile, names: readonly Token[], rid: Token): string[] | undefined {
  const { text, outline } = file;
  const block = findSpan(outline.blocks, rid.start);
  if (!block) return undefined;
  const namesIn = ({ start, end }: Span) => {
    const count = countWhile(names, (name) => name.start < end);
    return names
      .slice(Math.max(0, count - MAX_NEARBY), count)
      .filter((name) => name.start >= start)
      .reverse();
  };
  const parent = block.item?.parent;
  const { headings } = outline;
  const heading = headings[countWhile(headings, ({ end }) => end <= rid.start) - 1];
  const found = [
    ...namesIn({ start: Math.max(block.start, rid.start - REACH), end: rid.start }).filter(
      ({ end }) => !SENTENCE_END.test(text.slice(end, rid.end)),
    ),
    ...(parent ? namesIn(findSpan(outline.blocks, parent.contentStart) ?? spanAt(0, 0)) : []),
    ...(heading && heading.level > 1 ? namesIn(heading) : []),
  ];
  return found.length > 0 ? found.map((name) => name.text) : undefined;
}
