import { findAll, slice, spanAt, type Span } from '../../base/text';
import type { TaskEntry } from '../../specs/task-entry';
import type { SourceFile } from '../../workspace/source-file';
import { entryFrom, proseOf } from '../folders/prose';

export const entriesOf = (file: SourceFile | undefined): readonly TaskEntry[] =>
  file?.derive(parseEntries) ?? [];

const TASK =
  /^(?<indent>[ \t]*)[-*+][ \t]+\[(?<mark>[^\]\r\n]?) {0,3}\](?<star>\\?\*(?!\*))?[ \t]*(?:\*\*)?(?<key>\d{1,4}(?:\.\d{1,4}){0,3}[a-z]?)(?<dot>\.?)(?<late>\\?\*(?!\*))?(?!\w|[.-]\d)(?<title>.*)/dgm;

/** A box without a number is a checklist's, and belongs to the task above it. */
function parseEntries(file: SourceFile): TaskEntry[] {
  const prose = proseOf(file);
  const matches = withoutChecklists(findAll(prose, TASK));
  const hasNotes = /_(?:Depends|Blocked)/i.test(prose);
  return matches.map(({ 0: line, index, groups = {}, indices }, at) => {
    const { mark = '', star, late, key = '', title = '' } = groups;
    const startOf = (name: string) => indices?.groups?.[name]?.[0] ?? index;
    const limit = matches[at + 1]?.index ?? prose.length;
    const span = entryFrom(file, spanAt(index, line.length), limit);
    return {
      file,
      span,
      ...(hasNotes && readNotes(prose, span)),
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

/** "3 retries work" is a checklist's line, and so is a step `1.` that is indented under a task. */
function withoutChecklists(matches: readonly RegExpExecArray[]): RegExpExecArray[] {
  const isPlain = ({ groups }: RegExpExecArray) => !groups?.key?.includes('.');
  const first = matches.find((match) => isPlain(match) && match.groups?.dot) ?? matches[0];
  const depth = first?.groups?.indent?.length ?? 0;
  return matches.filter((match) => {
    const { indent = '', dot } = match.groups ?? {};
    return !isPlain(match) || (indent.length < depth + 2 && (dot !== '' || !first?.groups?.dot));
  });
}

const DEPENDS = /(?<![`\w])_Depends(?: on)?[:：]_? {0,8}/gi;
const KEY =
  /(?:Task )?(\d{1,4}(?:\.\d{1,4}){0,3}[a-z]?)(?: ?[(（][^()（）\r\n]{0,300}[)）])?(?: ?([,，、]) ?|(?= {0,8}(?:_|$)))/imy;
const BLOCKED = /(?<![`\w])_Blocked[:：]_?(.*)/i;

/** cc-sdd's `_Depends: 1.2, 1.3_` and `_Blocked: why_`. */
function readNotes(prose: string, span: Span): Pick<TaskEntry, 'dependsOn' | 'blockedReason'> {
  const text = slice(prose, span);
  const dependsOn: { key: string; span: Span }[] = [];
  for (const { 0: label, index } of findAll(text, DEPENDS)) {
    KEY.lastIndex = index + label.length;
    for (let match; (match = KEY.exec(text));) {
      const { 0: whole, 1: key = '', 2: comma } = match;
      dependsOn.push({
        key,
        span: spanAt(span.start + match.index + whole.indexOf(key), key.length),
      });
      if (!comma) break;
    }
  }
  const reason = BLOCKED.exec(text)?.[1]?.trim().replace(/_$/, '');
  return { dependsOn, blockedReason: reason };
}
