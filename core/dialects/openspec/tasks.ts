import { findAll, spanAt, trimSpan } from '../../base/text';
import type { TaskEntry } from '../../specs/task-entry';
import type { SourceFile } from '../../workspace/source-file';
import { entryFrom } from '../folders/prose';

export const entriesOf = (file: SourceFile | undefined): readonly TaskEntry[] =>
  file?.isReadable ? file.derive(parseEntries) : [];

/** As in OpenSpec's own pattern, a no-break space is one too. */
const SPACE = String.raw`[^\S\r\n\u2028\u2029]`;
/** A box with one character at most. `[x](…)` is a link. */
const TASK = new RegExp(
  String.raw`^(?<lead>${SPACE}*(?:[-*+]|\d{1,9}[.)])${SPACE}*\[)(?:(?<inside>${SPACE}*(?:[^\]\s]${SPACE}*)?)\](?![([])|(?<blank>${SPACE}+)\])(?<rest>.*)`,
  'gm',
);
const KEY = /^(\*\*)?(\d{1,4}(?:\.\d{1,4}){1,3}[a-z]?|\d{1,4}(?=\.))\.?(?=[\s*:]|$)/;

/** Every box is a task, even one in a fence, so that progress is what `openspec list` shows. */
function parseEntries(file: SourceFile): TaskEntry[] {
  const { text } = file;
  const matches = findAll(text, TASK);
  return matches.map(({ 0: whole, index, groups = {} }, at) => {
    const { lead = '', blank = '', inside = blank, rest = '' } = groups;
    const line = spanAt(index, whole.length);
    const words = trimSpan(text, spanAt(line.end - rest.length, rest.length));
    const [label = '', bold = '', key] = KEY.exec(rest.trim()) ?? [];
    const mark = index + lead.length + Math.max(0, inside.search(/\S/));
    return {
      file,
      span: entryFrom(file, line, matches[at + 1]?.index ?? text.length),
      key,
      idSpan: key ? spanAt(words.start + bold.length, key.length) : words,
      title: (bold + rest.trim().slice(label.length)).replace(/^\*\*\*\*|^:/, '').trim(),
      box: spanAt(mark, Math.min(1, inside.length)),
    };
  });
}
