import { findAll, spanAt, trimSpan } from '../../base/text';
import type { TaskEntry } from '../../specs/task-entry';
import type { SourceFile } from '../../workspace/source-file';
import { entryFrom, headingsOf, proseOf } from '../folders/prose';

export const entriesOf = (file: SourceFile | undefined): readonly TaskEntry[] =>
  file?.derive(parseEntries) ?? [];

const TASK =
  /^(?:[ \t]{0,40}[-*+][ \t]+\[(?<mark>[^\]\r\n]?)\]| {0,3}#{2,6})[ \t]+(?:\*\*)?(?<key>T\d{1,4}(?:\.\d{1,4}){0,2}[a-z]?(?:-(?!T\d)[A-Z][A-Z\d]{0,15})?)(?!\w|[.–〜/-]{1,2}T?\d)(?<title>.*)/dgm;

/** A box without an id is a checklist's, and belongs to the task above it. */
function parseEntries(file: SourceFile): TaskEntry[] {
  const prose = proseOf(file);
  const all = findAll(prose, TASK);
  const boxed = new Set(all.map(({ groups }) => groups?.mark !== undefined && groups.key));
  // A heading that repeats the id of a box is a note on that task.
  const matches = all.filter(({ groups }) => groups?.mark !== undefined || !boxed.has(groups?.key));
  const keys = new Set(matches.map(({ groups }) => groups?.key));
  const sectionEnds = new Map(headingsOf(file).map(({ span }) => [span.start, span.end]));
  return matches.map(({ 0: line, index, groups = {}, indices }, at) => {
    const { mark, key = '', title = '' } = groups;
    const startOf = (name: string) => indices?.groups?.[name]?.[0] ?? index;
    const limit = matches[at + 1]?.index ?? prose.length;
    const parent = key.replace(/\.\w+$/, '');
    return {
      file,
      span:
        mark === undefined
          ? trimSpan(prose, { start: index, end: Math.min(limit, sectionEnds.get(index) ?? limit) })
          : entryFrom(file, spanAt(index, line.length), limit),
      key,
      idSpan: spanAt(startOf('key'), key.length),
      title: title
        .replace(/^(?:[\s:：.*]|\[(?:P|US\d[^\]]{0,40})\])+/, '')
        .replace(/\*\*/g, '')
        .trim(),
      box: mark === undefined ? undefined : spanAt(startOf('mark'), mark.length),
      parent: parent !== key && keys.has(parent) ? parent : undefined,
    };
  });
}
