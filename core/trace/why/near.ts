import { groupBy } from '../../base/collections';
import { Lines } from '../../base/text';
import { findCitations, type SourceCitation } from '../citations/find-citations';

export interface NearCitation extends SourceCitation {
  /** From 1. */
  readonly line: number;
}

const COMMENT = /^\s*(?:\/\/|\/\*|\*|#|--|;|%|<!--|@|"""|''')/;
const DOCSTRING = /^\s*(?:"""|''')/;
/** How far down a paragraph a comment above it still speaks. */
const REACH = 5;

/**
 * The citations that speak for a line, nearest first: its own, those in the comment above its
 * paragraph, and those on or above the first line of each block around it. Blocks go by indentation.
 * Without a line, all of the file's. `named` are those that only the whole text shows.
 */
export function findNearCitations(
  lines: readonly string[],
  line?: number,
  named: readonly SourceCitation[] = [],
): NearCitation[] {
  const positions = new Lines(named.length > 0 ? lines.join('\n') : '');
  const byLine = groupBy(named, ({ start }) => positions.positionAt(start).line);
  const numbers = line === undefined ? [...lines.keys()] : nearLines(lines, line - 1);
  return numbers.flatMap((at) =>
    [...findCitations(lines[at] ?? ''), ...(byLine.get(at) ?? [])].map((citation) => ({
      ...citation,
      line: at + 1,
    })),
  );
}

function nearLines(lines: readonly string[], start: number): number[] {
  const text = (at: number) => lines[at] ?? '';
  const indent = (at: number) => text(at).search(/\S/);
  const comment = (from: number, step: number) => {
    const found = [];
    for (let at = from; COMMENT.test(text(at)); at += step) found.push(at);
    return found;
  };

  let top = start;
  const isSibling = (at: number) => indent(at) === indent(start) && !COMMENT.test(text(at));
  while (
    start - top < REACH &&
    indent(start) >= 0 &&
    isSibling(top - 1) &&
    !/^\s*[})]/.test(text(top - 1))
  )
    top--;
  const near = [start, ...comment(start, 1), ...comment(top - 1, -1)];

  const inner = lines.findIndex((each, at) => at >= start && /\S/.test(each));
  // A closing bracket belongs to the block that it closes.
  let depth = indent(inner) + (/^\s*(?:[})\]]|end\b)/.test(text(inner)) ? 1 : 0);
  for (let at = start - 1; at >= 0 && depth > 0; at--) {
    if (indent(at) < 0 || indent(at) >= depth || COMMENT.test(text(at))) continue;
    // The `) {` that ends a long signature is not where the block starts.
    depth = indent(at) + (/^\s*[})\]]/.test(text(at)) ? 1 : 0);
    near.push(at, ...(DOCSTRING.test(text(at + 1)) ? [at + 1] : []), ...comment(at - 1, -1));
  }
  return [...new Set(near)];
}
