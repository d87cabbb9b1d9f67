import { groupBy } from '../../base/collections';
import { insert, type FileEdit } from '../../base/edits';
import { findSpan, lineAround, slice } from '../../base/text';
import type { Place, SourceFile } from '../../workspace/source-file';
import type { Finding } from './rule';

interface Ignore {
  readonly rule: string;
  /** Zero-based. Absent for the whole file. */
  readonly line: number | undefined;
}

/** Makes a test of whether a comment covers one of this rule's reports. A comment for a line covers one. */
export function ignoreTest(rule: string): (place: Place) => boolean {
  let spent: Set<Ignore> | undefined;
  return ({ file, span }) => {
    const ignores = file.derive(ignoresByPlace);
    if (ignores.size === 0) return false;
    const { line } = file.lines.positionAt(span.start);
    const ignore = ignores.get(keyOf({ rule, line }))?.find((each) => !spent?.has(each));
    if (ignore) (spent ??= new Set()).add(ignore);
    return ignore !== undefined || ignores.has(keyOf({ rule, line: undefined }));
  };
}

const keyOf = ({ rule, line }: Ignore) => `${rule} ${line ?? ''}`;
const ignoresByPlace = (file: SourceFile) => groupBy(parseIgnores(file), keyOf);

function parseIgnores(file: SourceFile): Ignore[] {
  const { text } = file;
  if (!/specrill-ignore/i.test(text)) return [];
  if (!file.isMarkdown) return parseSourceIgnores(file);
  const firstHeading = file.outline.headings[0]?.start ?? 0;
  const ignores: Ignore[] = [];
  // Backwards, so that each of several stacked comments reaches the line beneath them all.
  let below: { first: number; target: number } | undefined;
  for (const comment of file.literals.toReversed()) {
    const rule =
      comment.kind === 'comment' &&
      /^<!--\s*specrill-ignore\s+([a-z]+(?:-[a-z]+)*)/i.exec(slice(text, comment))?.[1];
    if (!rule) continue;
    const { start, end } = file.lines.rangeOf(comment);
    const target = below?.first === end.line + 1 ? below.target : end.line + 1;
    below = { first: start.line, target };
    ignores.push({
      rule: rule.toLowerCase(),
      line: comment.start < firstHeading ? undefined : target,
    });
  }
  return ignores;
}

/** Each language has its own comments, so the words count wherever they stand. */
const parseSourceIgnores = ({ text, lines }: SourceFile): Ignore[] =>
  [...text.matchAll(/specrill-ignore[ \t]+(citation-[a-z]+)/gi)].map(({ 1: rule = '', index }) => ({
    rule: rule.toLowerCase(),
    line: lines.positionAt(index).line + 1,
  }));

/** Adds the comment that silences a finding. JSON has no comments, so it may not be possible. */
export function planIgnore({
  file,
  span,
  rule,
}: Finding): { scope: 'line' | 'file'; change: FileEdit } | undefined {
  const firstHeading = file.isMarkdown && file.isReadable ? file.outline.headings[0] : undefined;
  if (!firstHeading) return undefined;
  // A comment would break frontmatter or a table.
  const inTable = findSpan(file.outline.blocks, span.start)?.kind.startsWith('table') ?? false;
  const scope = inTable || span.start <= firstHeading.end ? 'file' : 'line';
  const line = lineAround(file.text, scope === 'file' ? firstHeading.start : span.start);
  const indent = /^[ \t]*/.exec(slice(file.text, line))?.[0] ?? '';
  return {
    scope,
    change: file.edit([
      insert(line.start, `${indent}<!-- specrill-ignore ${rule}: intended -->\n`),
    ]),
  };
}
