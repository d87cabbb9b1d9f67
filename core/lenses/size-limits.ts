import { slice } from '../base/text';
import type { ListItem } from '../formats/blocks';
import { parseOutline } from '../formats/outline';

// remark is quadratic in the marks of a paragraph and the items of a list, and recurses into nesting.
const MAX_CHARACTERS = 250_000;
const MAX_LINES = 5000;
const MAX_ITEMS = 2000;
/** In one paragraph. Several share it by their squares, as they share the time. */
const MAX_MARKS = 1500;
const MAX_DEPTH = 32;

const MARK = /[*_~[\]<|`@]/g;
const DEEP = new RegExp(
  String.raw`^(?:[ \t]*(?:>|(?:[-*+]|\d{1,9}[.)])(?=[ \t]))){${MAX_DEPTH + 1}}`,
  'm',
);

/** Why a Markdown text is too much to draw. Completes "It has …". */
export function findExceededLimit(text: string): string | undefined {
  if (text.length > MAX_CHARACTERS) return `over ${MAX_CHARACTERS} characters`;
  if ((text.match(/\r\n?|\n/g)?.length ?? 0) > MAX_LINES) return `over ${MAX_LINES} lines`;
  const outline = parseOutline(text);
  if (outline.items.length > MAX_ITEMS) return `over ${MAX_ITEMS} list items`;
  const marks = outline.blocks.map((block) =>
    block.kind === 'fence' ? 0 : (slice(text, block).match(MARK)?.length ?? 0),
  );
  if (marks.reduce((sum, count) => sum + count ** 2, 0) > MAX_MARKS ** 2)
    return 'too many marks such as * and [ in its paragraphs';
  const isDeep = DEEP.test(text) || outline.items.some((item) => depthOf(item) > MAX_DEPTH);
  return isDeep ? `lists or quotes over ${MAX_DEPTH} levels deep` : undefined;
}

const depthOf = (item: ListItem | undefined): number => (item ? 1 + depthOf(item.parent) : 0);
