import { insert, replace, type TextEdit } from '../base/edits';
import { isNear } from '../base/spelling';
import { findAll, slice, spanAt, wholeLines, type Span } from '../base/text';
import {
  findFrontmatter,
  findListField,
  readListField,
  type ListField,
} from '../formats/frontmatter';

export interface TaskLinks {
  readonly satisfies?: ListField;
  readonly requires?: ListField;
  /** The fields are read in spite of these, so that one slip yields one finding. flowctl is stricter. */
  readonly slips?: readonly Slip[];
}

export interface Slip {
  readonly kind: 'key' | 'colon' | 'repeat' | 'fence' | 'place' | 'lead';
  readonly name: LinkName;
  readonly span: Span;
  /** What corrects it. None if that takes judgement. */
  readonly edits: readonly TextEdit[];
}

type LinkName = 'satisfies' | 'requires';

/** A key that is, or is meant to be, one of ours. */
interface LinkLine extends Span {
  readonly name: LinkName;
  readonly key: Span;
  /** From the end of the key to the end of its colon, or of what stands for it. */
  readonly colon: Span;
}

/** Frontmatter that has lost a fence or its place is looked for this far into the file. */
const HEAD = 2000;

export function parseLinks(text: string): TaskLinks {
  const frontmatter = findFrontmatter(text);
  const lines = findLinkLines(text, frontmatter?.content ?? headOf(text));
  const [first] = lines;
  if (!first) return {};
  const block = frontmatter ? undefined : findBlock(text, first);
  if (!frontmatter && !block) return {};

  const links: Partial<Record<LinkName, ListField>> = {};
  const own = lines.filter(({ start }) => !block || start < block.content.end);
  const slips = own.flatMap((line) => keySlips(text, line));
  const isSound = slips.length === 0;
  for (const line of own) {
    const { name, key, colon, end } = line;
    if (links[name]) slips.push({ kind: 'repeat', name, span: key, edits: [] });
    else
      links[name] =
        (isSound && frontmatter ? findListField(text, frontmatter, name) : undefined) ??
        readListField(text, key, { start: colon.end, end });
  }
  if (block) slips.push(blockSlip(text, block, first));
  else if (frontmatter && frontmatter.start > 0)
    slips.push({
      kind: 'lead',
      name: first.name,
      span: spanAt(frontmatter.start, 3),
      edits: moveToTop(text, frontmatter, slice(text, frontmatter.content).trimEnd()),
    });
  return { ...links, slips };
}

/** Code and long comments may quote frontmatter. */
function headOf(text: string): Span {
  const head = text.slice(0, HEAD);
  const quoted = head.search(/```|~~~|<!--(?!.*-->)/);
  return { start: 0, end: quoted < 0 ? head.length : quoted };
}

const KEY =
  /^( {0,3}["'*]{0,2})([a-z]{5,11})(["'*]{0,2}(?:[ \t]*[:：=;]\*{0,2})?)(?=[\s["'R]|$|(?<=[:：=]))/gim;

function findLinkLines(text: string, within: Span): LinkLine[] {
  const source = slice(text, within);
  const lines: LinkLine[] = [];
  for (const { 1: lead = '', 2: word = '', 3: colon = '', index } of findAll(source, KEY)) {
    const name = nameOf(word);
    const start = within.start + index;
    // An indented key may be part of the field above it.
    if (!name || start < (lines.at(-1)?.end ?? 0)) continue;
    const indent = lead.length - lead.trimStart().length;
    const key = { start: start + indent, end: start + lead.length + word.length };
    const after = spanAt(key.end, colon.length);
    const end = Math.min(fieldEnd(text, after.end, indent), within.end);
    const isExact = word.toLowerCase() === name && colon.trim() === ':';
    if (isExact || listsIds(text, name, { start: after.end, end }))
      lines.push({ start, end, name, key, colon: after });
  }
  return lines;
}

function nameOf(word: string): LinkName | undefined {
  if (isNear(word, 'satisfies') || isNear(word, 'satisfy')) return 'satisfies';
  return isNear(word, 'requires') ? 'requires' : undefined;
}

/** A guess stands only on a list of our ids: `required: true` and "Satisfies R2 in part" are not ours. */
function listsIds(text: string, name: LinkName, value: Span): boolean {
  const { entries } = readListField(text, value, value);
  return entries.length > 0 && entries.every((entry) => IDS[name].test(entry.text));
}

const IDS = {
  satisfies: /^R-?\d(?!.*[a-z]{3})/i,
  requires: /^(?:[a-z]+-\d[\w-]*)?\.\d+$/i,
};

/** A field runs on over list items and lines that are indented further than its key. */
function fieldEnd(text: string, from: number, indent: number): number {
  const next = new RegExp(
    String.raw`(?:\r\n|\n|\r(?!\n))(?![ \t]*- \w|[ \t]{${indent + 1},}[^-\s]|\]|[ \t]*- ["'])`,
    'g',
  );
  next.lastIndex = from;
  return next.exec(text)?.index ?? text.length;
}

function keySlips(text: string, { name, key, colon }: LinkLine): Slip[] {
  const isSpelt = slice(text, key).toLowerCase() === name;
  if (isSpelt && slice(text, colon).trim() === ':') return [];
  const written = `${name}:${/\s/.test(text.charAt(colon.end)) ? '' : ' '}`;
  const edits = [replace({ start: key.start, end: colon.end }, written)];
  return [{ kind: isSpelt ? 'colon' : 'key', name, span: key, edits }];
}

/** Fields that are meant as frontmatter, with whatever stands for their fences. */
interface Block extends Span {
  readonly content: Span;
  readonly isAtTop: boolean;
}

const IS_FENCE = /^[ \t]*(?:[-–—][-–— \t]*|[+=_.]{3,}[ \t]*)$/;
const IS_FIELD = /^(?:\w[\w-]*[ \t]*[:：[]|[ \t]+[^-\s]|[ \t]*- [^-\s]|\])/;

/** At the top of the file either fence may be missing. Further down, fields without both are prose. */
function findBlock(text: string, first: LinkLine): Block | undefined {
  const lines = findAll(text.slice(0, first.end + HEAD), /^[ \t]*\S.*/gm).map(
    ({ 0: line, index }) => ({
      ...spanAt(index, line.length),
      line,
    }),
  );
  const isField = ({ line }: { line: string }) => IS_FIELD.test(line);
  const above = lines.filter(({ start }) => start < first.start);
  const below = lines.filter(({ start }) => start > first.end);
  const from = above.findLastIndex((each) => !isField(each));
  const opening = [above[from]].find((each) => each && IS_FENCE.test(each.line));
  const to = below.findIndex((each) => !isField(each));
  const closing = [below[to]].find((each) => each && IS_FENCE.test(each.line));
  const isAtTop = from < 0 || (from === 0 && opening !== undefined);
  if (!isAtTop && !(opening && closing)) return undefined;
  if (!opening && !closing && !listsIds(text, first.name, { ...first, start: first.colon.end }))
    return undefined;

  // With no closing fence, the fields end at the first blank line.
  let end = first.end;
  for (const line of to < 0 ? below : below.slice(0, to)) {
    if (!closing && !/^(?:\r\n?|\n)$/.test(text.slice(end, line.start))) break;
    end = line.end;
  }
  const content = { start: above[from + 1]?.start ?? first.start, end };
  return { start: opening?.start ?? content.start, end: closing?.end ?? end, content, isAtTop };
}

function blockSlip(text: string, block: Block, { name, key }: LinkLine): Slip {
  const { content, isAtTop } = block;
  const edits = isAtTop
    ? [
        replace({ start: 0, end: content.start }, '---\n'),
        replace({ start: content.end, end: block.end }, '\n---'),
      ]
    : moveToTop(text, block, slice(text, content));
  return { kind: isAtTop ? 'fence' : 'place', name, span: key, edits };
}

const moveToTop = (text: string, block: Span, fields: string): TextEdit[] =>
  text.slice(0, block.start).trim() === ''
    ? [replace({ start: 0, end: block.start }, '')]
    : [
        insert(0, `---\n${fields.replace(/\r\n?/g, '\n')}\n---\n`),
        replace(wholeLines(text, block), ''),
      ];
