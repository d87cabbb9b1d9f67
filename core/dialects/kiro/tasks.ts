import { findAll, spanAt } from '../../base/text';
import type { TaskEntry } from '../../specs/task-entry';
import type { SourceFile } from '../../workspace/source-file';
import { entryFrom, proseOf } from '../folders/prose';

export const entriesOf = (file: SourceFile | undefined): readonly TaskEntry[] =>
  file?.derive(parseEntries) ?? [];

const TASK =
  /^[ \t]*[-*+][ \t]+\[(?<mark>[^\]\r\n]?) {0,3}\](?<star>\\?\*(?!\*))?[ \t]*(?:\*\*)?(?<key>\d{1,4}(?:\.\d{1,4}){0,3}[a-z]?)\.?(?<late>\\?\*(?!\*))?(?!\w|[.-]\d)(?<title>.*)/dgm;

/** A box without a number is a checklist's, and belongs to the task above it. */
function parseEntries(file: SourceFile): TaskEntry[] {
  const prose = proseOf(file);
  const matches = findAll(prose, TASK);
  return matches.map(({ 0: line, index, groups = {}, indices }, at) => {
    const { mark = '', star, late, key = '', title = '' } = groups;
    const startOf = (name: string) => indices?.groups?.[name]?.[0] ?? index;
    return {
      file,
      span: entryFrom(file, spanAt(index, line.length), matches[at + 1]?.index ?? prose.length),
      key,
      idSpan: spanAt(startOf('key'), key.length),
      title: title.replace(/\*\*|\(P\)/g, '').trim(),
      box: spanAt(startOf('mark'), mark.length),
      isOptional: (star ?? late) !== undefined,
      // Most subtasks are not indented.
      parent: key.includes('.') ? key.slice(0, key.lastIndexOf('.')) : undefined,
    };
  });
}
