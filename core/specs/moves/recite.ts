import { groupBy } from '../../base/collections';
import { replace, type FileEdit, type TextEdit } from '../../base/edits';
import type { SourceFile } from '../../workspace/source-file';
import { isSeparator, NOTE, type Citation, type Passage } from './passages';

/** Stands where a list has lost its only id. It cites nothing. */
const DELETED = '(deleted)';

/** The edits that make these citations of a passage name other ids, or none. */
export function recite(
  { file, citations }: Passage,
  wanted: ReadonlyMap<Citation, readonly string[]>,
): TextEdit[] {
  const { text } = file;
  const endOf = ({ span: { end } }: Citation) =>
    end + (NOTE.exec(text.slice(end, end + 400))?.[0].length ?? 0);
  const lists: Citation[][] = [];
  for (const [at, citation] of citations.entries()) {
    const last = citations[at - 1];
    if (last && isSeparator(text.slice(last.span.end, citation.span.start)))
      lists.at(-1)?.push(citation);
    else lists.push([citation]);
  }
  return lists.flatMap((list) => {
    const lastKept = list.findLastIndex((citation) => wanted.get(citation)?.length !== 0);
    return list.flatMap((citation, at): TextEdit[] => {
      const ids = wanted.get(citation);
      const { span } = citation;
      if (!ids) return [];
      if (ids.length > 0) return [replace(span, spell(file, citation, ids))];
      const [previous, next] = [list[at - 1], list[at + 1]];
      if (next && at < lastKept) return [replace({ ...span, end: next.span.start }, '')];
      if (previous) return [replace({ start: endOf(previous), end: endOf(citation) }, '')];
      return [replace(span, DELETED)];
    });
  });
}

/** A range is split where it would take in a criterion that it did not name. */
function spell({ text }: SourceFile, { links: [first, last] }: Citation, ids: readonly string[]) {
  const dash = last ? text.slice(first.span.end, last.span.start).replace(NOTE, '') : '-';
  const runs: string[][] = [];
  for (const id of ids) {
    const run = runs.at(-1);
    if (run && shifted(run.at(-1) ?? '', 1) === id) run.push(id);
    else runs.push([id]);
  }
  return runs.map((run) => (run.length > 1 ? [run[0], run.at(-1)] : run).join(dash)).join(', ');
}

/** 2.3 and 1 give 2.4. */
export const shifted = (id: string, by: number): string =>
  id.replace(/\d+$/, (number) => String(Number(number) + by));

export const changesFrom = (edits: readonly (readonly [SourceFile, TextEdit])[]): FileEdit[] =>
  [...groupBy(edits, ([file]) => file)].map(([file, own]) =>
    file.edit(own.map(([, edit]) => edit)),
  );
