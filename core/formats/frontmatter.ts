import { replace, insert, type TextEdit } from '../base/edits';
import { findAll, slice, spanAt, trimSpan, wholeLines, type Span } from '../base/text';

/** From the opening `---` to the end of the closing one. */
export interface Frontmatter extends Span {
  readonly content: Span;
}

/** A key whose value is meant to be a list of ids. */
export interface ListField {
  readonly key: Span;
  /** Without a trailing comment. Empty when the key has no value. */
  readonly value: Span;
  readonly style: 'brackets' | 'bare' | 'block';
  readonly entries: readonly ListEntry[];
  /** False for a mapping or an unclosed bracket. Entries are still read where possible. */
  readonly isList: boolean;
}

/** The span leaves out quotes; `outer` includes them. */
export interface ListEntry extends Span {
  readonly text: string;
  readonly outer: Span;
}

const SECTION = /(?:\n\r?|^# .*\r?)\n## \w/m;

export function findFrontmatter(text: string): Frontmatter | undefined {
  // Blank lines or comments may come first, but then a key must follow, or this is a ruler.
  const opening =
    /^---[ \t]*(?:\r\n?|\n)/.exec(text) ??
    /^(?:\s|<!--[^\n>]*-->)*---[ \t]*(?:\r\n?|\n)(?=[\w-]+[ \t]*:)/.exec(text.slice(0, 2000));
  if (!opening) return undefined;
  const fence = /^---[ \t]*$/gm;
  fence.lastIndex = opening[0].length;
  const closing = fence.exec(text);
  // Past a section's heading, `---` is a ruler, and the closing fence is missing.
  if (!closing || SECTION.test(text.slice(opening[0].length, closing.index))) return undefined;
  return {
    start: opening[0].lastIndexOf('---'),
    end: fence.lastIndex,
    content: { start: opening[0].length, end: closing.index },
  };
}

/**
 * Not a YAML parser: flowctl also takes `R1, R3` as a list, and a half-typed value must still give
 * its entries with their positions.
 */
export function findListField(
  text: string,
  frontmatter: Frontmatter,
  name: string,
): ListField | undefined {
  const offset = frontmatter.content.start;
  const place = findKey(withoutComments(slice(text, frontmatter.content)), name);
  return (
    place &&
    readListField(text, spanAt(offset + place.keyAt, name.length), {
      start: offset + place.start,
      end: offset + place.end,
    })
  );
}

/** Comments become spaces, so offsets hold. */
const withoutComments = (source: string) =>
  source.replace(/(?<!\S)#.*/g, (comment) => ' '.repeat(comment.length));

/** `place` is all that follows the key's colon. */
export function readListField(text: string, key: Span, place: Span): ListField {
  const source = withoutComments(slice(text, place));
  const found = trimSpan(source, spanAt(0, source.length));
  const raw = slice(source, found);
  const value = spanAt(place.start + (raw === '' ? 0 : found.start), raw.length);
  const style = raw.startsWith('[') ? 'brackets' : /^-(?:\s|$)/.test(raw) ? 'block' : 'bare';
  const isList = style === 'brackets' ? /^\[[^[\]{}]*\]$/.test(raw) : !/[[\]{}:]/.test(raw);
  const listing = style === 'block' ? raw.replace(/(?<!\S)-(?!\S)/g, ',') : raw;
  const entries = /^(?:null|~)$/i.test(raw) ? [] : readEntries(text, listing, value.start);
  return { key, value, style, entries, isList };
}

/** The span is what follows the colon, up to the next key that is indented no further. */
function findKey(source: string, name: string): (Span & { keyAt: number }) | undefined {
  const keys = /^([ \t]{0,3})(["']?\w[\w-]*["']?)[ \t]*:/gm;
  let key = keys.exec(source);
  while (key && key[2]?.toLowerCase() !== name.toLowerCase()) key = keys.exec(source);
  if (!key) return undefined;
  const start = keys.lastIndex;
  const indent = key[1]?.length ?? 0;
  let next = keys.exec(source);
  while (next && (next[1]?.length ?? 0) > indent) next = keys.exec(source);
  return { keyAt: key.index + indent, start, end: next?.index ?? source.length };
}

function readEntries(text: string, listing: string, offset: number): ListEntry[] {
  return findAll(listing, /[^\s,[\]{}][^,[\]{}\r\n]*/g).map((match) => {
    const outer = spanAt(offset + match.index, match[0].trimEnd().length);
    const quotes = /^(["']).*\1$/.test(slice(text, outer)) ? 1 : 0;
    const start = outer.start + quotes;
    const end = outer.end - quotes;
    return { start, end, text: text.slice(start, end), outer };
  });
}

export function removeEntry(text: string, field: ListField, entry: ListEntry): TextEdit {
  const index = field.entries.indexOf(entry);
  const next = field.entries[index + 1];
  const previous = field.entries[index - 1];
  if (!next && !previous) {
    return field.style === 'brackets'
      ? replace(field.value, '[]')
      : replace({ start: field.key.end, end: field.value.end }, ': []');
  }
  if (field.style === 'block') return replace(wholeLines(text, entry.outer), '');
  return replace(
    next
      ? { start: entry.outer.start, end: next.outer.start }
      : { start: previous?.outer.end ?? entry.outer.start, end: entry.outer.end },
    '',
  );
}

/** Adds `id` to the field, creating the field or the whole frontmatter if need be. `known` spares reading it again. */
export function addEntry(text: string, name: string, id: string, known?: ListField): TextEdit {
  const frontmatter = findFrontmatter(text);
  const field = known ?? (frontmatter && findListField(text, frontmatter, name));
  if (!field)
    return frontmatter
      ? insert(frontmatter.content.end, `${name}: [${id}]\n`)
      : insert(0, `---\n${name}: [${id}]\n---\n`);
  const last = field.entries.at(-1);
  if (!last) return replace({ start: field.key.end, end: field.value.end }, `: [${id}]`);
  if (field.style !== 'block') return insert(last.outer.end, `, ${id}`);
  const line = wholeLines(text, last.outer);
  return insert(line.end, `${text.slice(line.start, last.outer.start)}${id}\n`);
}
