import { applyEdits, replace, type TextEdit } from '../base/edits';
import { slice, type Span } from '../base/text';
import { SourceFile } from '../workspace/source-file';

/**
 * A user's Markdown, to stand under a heading of the given level: its own headings go beneath that
 * one, and what it leaves open cannot swallow what follows. Comments and empty sections are left out.
 */
export function nested(text: string, level: number): string {
  const file = SourceFile.of('part.md', `\n${text.replace(/\r\n?/g, '\n')}\n`);
  const { blocks, headings } = file.outline;
  const comments = blocks.filter(
    (block) =>
      block.kind === 'html' && /^\s*<!--(?:(?!-->)[^])*-->\s*$/.test(slice(file.text, block)),
  );
  const content = blocks.filter((block) => block.kind !== 'heading' && !comments.includes(block));
  const top = headings.reduce((least, each) => Math.min(least, each.level), 6);
  const edits = file.sections.map(({ heading, start, end }): TextEdit => {
    const marks = '#'.repeat(Math.min(6, heading.level - top + level + 1));
    const title = slice(file.text, heading.title).replace(/\s+/g, ' ');
    const isEmpty = !content.some((block) => block.start >= start && block.start < end);
    return replace(heading, isEmpty ? '' : `${marks} ${title}`);
  });
  const tidy = applyEdits(file.text, [...edits, ...comments.map((span) => replace(span, ''))]);
  const hasCode = blocks.some(({ kind }) => kind === 'fence' || kind === 'indented');
  const spaced = hasCode ? tidy : tidy.replace(/\n{3,}/g, '\n\n');
  const last = blocks.at(-1);
  const closer =
    last && !last.item && !last.quoted ? closerOf(last.kind, slice(file.text, last)) : '';
  return spaced.replace(/^\s*\n/, '').trimEnd() + closer;
}

function closerOf(kind: string, block: string): string {
  if (kind === 'html') return block.lastIndexOf('<!--') > block.lastIndexOf('-->') ? '\n-->' : '';
  const [first = '', ...rest] = block.trim().split('\n');
  const fence = kind === 'fence' ? /^(?:`+|~+)/.exec(first)?.[0] : undefined;
  const end = rest.at(-1)?.trim() ?? '';
  return fence && !(end.startsWith(fence) && /^(?:`+|~+)$/.test(end)) ? `\n${fence}` : '';
}

/** The file's text without its frontmatter, its title and the given spans, which may overlap. */
export function bodyWithout(file: SourceFile, spans: readonly Span[]): string {
  const { frontmatter, headings } = file.outline;
  const title = headings[0]?.level === 1 ? headings[0] : undefined;
  const cuts = [frontmatter && { start: 0, end: frontmatter.end }, title, ...spans]
    .filter((span) => span !== undefined)
    .sort((a, b) => a.start - b.start);
  let [text, at] = ['', 0];
  for (const { start, end } of cuts) {
    text += file.text.slice(at, Math.max(at, start));
    at = Math.max(at, end);
  }
  return text + file.text.slice(at);
}
