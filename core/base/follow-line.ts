import { diffArrays } from 'diff';

/** A rewrite beyond this many lines is not worth holding up a keystroke for. */
const MAX_EDITS = 1000;

/**
 * Where a line of `before` is in `after`, both from 0. A line that was edited is the one in its
 * place, and one that was deleted is the next that remains. Indentation does not count.
 */
export function followLine(before: string, after: string, line: number): number {
  if (before === after) return line;
  const [old, now] = [linesOf(before), linesOf(after)];
  const text = old[line];
  const isOnce = (lines: string[]) => text && lines.filter((each) => each === text).length === 1;
  // This also finds code that was moved, which a diff shows as deleted.
  if (text && isOnce(old) && isOnce(now)) return now.indexOf(text);

  const changes = diffArrays(old, now, { maxEditLength: MAX_EDITS }) ?? [];
  let [from, to] = [0, 0];
  for (const [index, { added, removed, count }] of changes.entries()) {
    if (!added && line < from + count) {
      const next = changes[index + 1];
      const room = removed ? (next?.added ? next.count - 1 : 0) : count;
      return Math.min(to + Math.min(line - from, room), now.length - 1);
    }
    if (!added) from += count;
    if (!removed) to += count;
  }
  return Math.min(line, now.length - 1);
}

const linesOf = (text: string) => text.split(/\r\n?|\n/).map((line) => line.trim());
