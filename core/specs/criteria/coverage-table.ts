import { countWhile, slice, type Span } from '../../base/text';
import { parseCells } from '../../formats/tables';
import type { SourceFile } from '../../workspace/source-file';

/** A row of a table that maps R-IDs to tasks. */
export interface CoverageRow extends Span {
  readonly idCell: Span;
  readonly description: string;
  /** The row says that no task is needed, and why. */
  readonly excused: boolean;
}

export const coverageRowsOf = (file: SourceFile): readonly CoverageRow[] =>
  file.derive(parseCoverageRows);

function parseCoverageRows(file: SourceFile): CoverageRow[] {
  // A spec that names no R-ID is spared its outline.
  if (!/R\d/.test(file.text)) return [];
  const { text, outline, sections } = file;
  const rows: CoverageRow[] = [];
  let taskColumn: number | undefined;
  for (const block of outline.blocks) {
    if (block.kind === 'table-head') {
      const heads = parseCells(text, block).map((cell) => slice(text, cell));
      const section =
        sections[countWhile(sections, ({ start }) => start <= block.start) - 1]?.name ?? '';
      const isCoverage =
        /requirement|coverage|acceptance/.test(section) ||
        /^\W*(?:req|r-?id)/i.test(heads[0] ?? '');
      taskColumn = isCoverage ? heads.findIndex((head) => /task/i.test(head)) : undefined;
    } else if (block.kind === 'table-row' && taskColumn !== undefined) {
      const spans = parseCells(text, block);
      const cells = spans.map((cell) => slice(text, cell));
      if (!spans[0] || !/^[*`]*R\d/.test(cells[0] ?? '')) continue;
      const isEmpty = (cell = '') => /^(?:[-–—]*|n\/a|none)$/i.test(cell);
      const justified =
        taskColumn > 0 &&
        isEmpty(cells[taskColumn]) &&
        !cells.slice(taskColumn + 1).every((cell) => isEmpty(cell));
      rows.push({
        start: block.start,
        end: block.end,
        idCell: spans[0],
        description: cells[1] ?? '',
        excused:
          justified ||
          cells.slice(Math.max(1, taskColumn)).some((cell) => /\bno (?:work|task)\b/i.test(cell)),
      });
    }
  }
  return rows;
}
