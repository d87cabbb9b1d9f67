import type { Span } from './text';

export interface TextEdit extends Span {
  readonly text: string;
  /** Why this edit may be wrong. A person confirms it first, in the editor's refactor preview. */
  readonly doubt?: string;
}

/** A change to the text of one file. `path` is relative to the project root. */
export type FileEdit =
  | { readonly path: string; readonly edits: readonly TextEdit[] }
  | { readonly path: string; readonly create: string };

export const replace = ({ start, end }: Span, text: string): TextEdit => ({ start, end, text });

export const insert = (offset: number, text: string): TextEdit => ({
  start: offset,
  end: offset,
  text,
});

export const hasDoubt = (change: FileEdit): boolean =>
  'edits' in change && change.edits.some(({ doubt }) => doubt);

/** Applies edits that do not overlap. Insertions at one offset keep their order. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = '';
  let cursor = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < cursor) throw new Error(`Edits overlap at offset ${edit.start}`);
    result += text.slice(cursor, edit.start) + edit.text;
    cursor = edit.end;
  }
  return result + text.slice(cursor);
}

/** Gives `addition` the line endings that `text` uses. */
export function matchLineEndings(text: string, addition: string): string {
  // Finding the text's first line break may take long, and most additions have none.
  if (!addition.includes('\n')) return addition;
  return addition.replace(/\r?\n/g, /\r\n?|\n/.exec(text)?.[0] ?? '\n');
}

/** Adds a block at the end of `text`, after one blank line. */
export function appendBlock(text: string, block: string): TextEdit {
  const breaks = text.slice(text.trimEnd().length).match(/\r\n?|\n/g)?.length ?? 0;
  return insert(text.length, '\n'.repeat(text === '' ? 0 : Math.max(0, 2 - breaks)) + block);
}

/** One edit over the part in which two texts differ. It splits no line break or character. */
export function editBetween(before: string, after: string): TextEdit {
  const limit = Math.min(before.length, after.length);
  let head = 0;
  while (head < limit && before[head] === after[head]) head++;
  if (/[\r\ud800-\udbff]/.test(before[head - 1] ?? '')) head--;
  let tail = 0;
  while (tail < limit - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  if (tail > 0 && /[\n\udc00-\udfff]/.test(before.at(-tail) ?? '')) tail--;
  return { start: head, end: before.length - tail, text: after.slice(head, after.length - tail) };
}
