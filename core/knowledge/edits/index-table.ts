import path from 'node:path';
import { applyEdits, insert, matchLineEndings, replace } from '../../base/edits';
import { slice, spanAt, wholeLines, type Span } from '../../base/text';
import { linkTarget } from '../../formats/links';
import { markdownText } from '../../formats/markdown-text';
import { parseCells } from '../../formats/tables';
import { KNOWLEDGE } from '../../workspace/layout';
import type { SourceFile } from '../../workspace/source-file';
import type { Draft } from './draft';
import { INDEX_FILE } from '../knowledge';
import type { Name } from '../manifest';

export const INDEX_HEAD = '| Topic | Path | Applies to | Documents |\n| --- | --- | --- | --- |';

/** The rows of the index that start with an id and go on with a Markdown file. */
export function indexRowsOf(file: SourceFile): { row: Span; id: Name }[] {
  return file.outline.blocks.flatMap((row) => {
    const [first, second] = row.kind === 'table-row' ? parseCells(file.text, row) : [];
    const [, lead = '', text] =
      (first && /^([`*]*)([\w-]+)[`*]*$/.exec(slice(file.text, first))) ?? [];
    return first && second && text && slice(file.text, second).includes('.md')
      ? [{ row, id: { file, text, span: spanAt(first.start + lead.length, text.length) } }]
      : [];
  });
}

export function addIndexRow(draft: Draft, id: string, summary: string, document?: string): void {
  const file = draft.file(INDEX_FILE);
  const rows = file ? indexRowsOf(file) : [];
  if (!file || rows.some((each) => each.id.text === id)) return;
  const link = document
    ? `[${markdownText(path.posix.parse(document).name)}](${linkTarget(path.posix.relative(KNOWLEDGE, document))})`
    : '';
  const row = `| ${id} | \`${draft.manifest.topicPaths[id] ?? ''}\` | ${markdownText(summary)} | ${link} |`;
  const last = rows.at(-1)?.row;
  if (!last) return draft.append(file, `\n\n${INDEX_HEAD}\n${row}`);
  const addition = insert(last.end, matchLineEndings(file.text, `\n${row}`));
  draft.set(INDEX_FILE, applyEdits(file.text, [addition]));
}

export function removeIndexRows(draft: Draft, id: string): void {
  const file = draft.file(INDEX_FILE);
  if (!file) return;
  const rows = indexRowsOf(file).filter((each) => each.id.text === id);
  const removals = rows.map(({ row }) => replace(wholeLines(file.text, row), ''));
  draft.set(INDEX_FILE, applyEdits(file.text, removals));
}
