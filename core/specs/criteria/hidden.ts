import { applyEdits, insert, replace, type TextEdit } from '../../base/edits';
import { lineAround, slice, wholeLines, type Span } from '../../base/text';
import type { Block, Heading } from '../../formats/blocks';
import { within } from '../../formats/sections';
import { SourceFile } from '../../workspace/source-file';
import { ridNumber } from '../ids';
import { criteriaOf } from './criteria';
import { parseLabel, textAfter, type ReadLabel } from './criterion-label';
import { isTombstone } from './tombstones';
import { unnumberedOf } from './unnumbered';

/** Criteria that are written down and not read. */
export interface Hidden {
  /** `section`: they stand in a later section, with others in between. */
  readonly cause: 'heading' | 'section' | 'fence' | 'comment';
  readonly span: Span;
  readonly ids: readonly string[];
  /** How many more have no R-ID. */
  readonly unnumbered: number;
  /** What brings them back. None if that takes moving them. */
  readonly edits: readonly TextEdit[];
}

export const hiddenOf = (file: SourceFile | undefined): readonly Hidden[] =>
  file?.derive(findHidden) ?? [];

const findHidden = (file: SourceFile) => [...findSwallowed(file), ...findCutOff(file)];

const listedIn = (file: SourceFile) => criteriaOf(file).all.filter(({ label }) => label);

/** Sections that number their own entries, or that hold what is no criterion on purpose. */
const APART =
  /risk|decision|deferred|future|later|out of scope|non-goal|removed|dropped|retired|change ?log|history|coverage/;

/** The labels below the criteria's section that define what nothing else does. */
function findCutOff(file: SourceFile): Hidden[] {
  const { section } = criteriaOf(file);
  if (!section) return [];
  const listed = listedIn(file);
  const known = new Set(listed.map(({ id }) => id));
  const emphasis = listed.at(-1)?.label?.emphasis ?? '**';
  const highest = listed.reduce((most, { id }) => Math.max(most, ridNumber(id)), 0);
  const { level } = section.heading;
  const later = file.sections.filter(
    ({ heading }) => heading.start >= section.end && heading.level <= level,
  );

  const hidden: Hidden[] = [];
  let adjacent = true;
  for (const [index, { heading, name, start }] of later.entries()) {
    const span = { start, end: later[index + 1]?.heading.start ?? file.text.length };
    const labels = APART.test(name) ? [] : definitionsIn(file, span);
    const [first] = labels;
    // A section that opens with a known id remarks on the criteria.
    if (!first || known.has(first.id) || first.emphasis !== emphasis) {
      adjacent = false;
      continue;
    }
    const found = { ids: labels.map(({ id }) => id).filter((id) => !known.has(id)), unnumbered: 0 };
    if (adjacent) {
      const edits = level < 6 ? [demote(file.text, heading, level + 1)] : [];
      // Below another stray heading, it can join the criteria only once that one has.
      hidden.push({ ...found, cause: 'heading', span: heading, edits: index > 0 ? [] : edits });
    } else if (ridNumber(first.id) === highest + 1)
      hidden.push({ ...found, cause: 'section', span: first.idSpan, edits: [] });
  }
  return hidden;
}

function definitionsIn({ text, outline }: SourceFile, span: Span): ReadLabel[] {
  return within(outline.items, span).flatMap(({ parent, quoted, contentStart, end }) => {
    const label = parent || quoted ? undefined : parseLabel(text, { start: contentStart, end });
    if (label?.kind !== 'read' || !label.delimited || label.remark) return [];
    const words = textAfter(text, label, end);
    return isTombstone(words) || /^(?:was|has been|moved)\b/i.test(words) ? [] : [label];
  });
}

function demote(text: string, heading: Heading, level: number): TextEdit {
  const title = slice(text, heading.title).replace(/\s+/g, ' ');
  return title === ''
    ? replace(wholeLines(text, heading), '')
    : replace(heading, `${'#'.repeat(level)} ${title}`);
}

/** The lines that an open block was probably meant to end before, the likeliest first. */
const RESUMPTIONS = [
  /[\r\n]## /,
  /[\r\n](?:(?:[-*+]|\d+[.)]) +(?:\[.\]|[*_]*R\d)|\*\*R\d)/,
  /[\r\n](?:[-*+]|\d+[.)]) /,
];

/** Each try reads the spec again. */
const MAX_SUSPECTS = 3;

/** Closes each block that seems to be left open, and sees whether more criteria are read. */
function findSwallowed(file: SourceFile): Hidden[] {
  const { text } = file;
  const { section } = criteriaOf(file);
  const blocks = file.outline.blocks.filter(
    ({ kind, item, quoted }) => !item && !quoted && (kind === 'fence' || kind === 'html'),
  );
  const last = blocks.at(-1);
  const endsOpen = last?.kind === 'fence' && !isClosed(slice(text, last));
  const suspects = (section ? within(blocks, section) : blocks).filter((block) =>
    seemsOpen(slice(text, block), block, endsOpen),
  );
  for (const block of suspects.slice(0, MAX_SUSPECTS)) {
    for (const resumption of RESUMPTIONS) {
      const at = slice(text, block).search(resumption);
      if (at < 0) continue;
      const edits = [closeBefore(text, block, at)];
      const gained = findGained(file, SourceFile.of(file.path, applyEdits(text, edits)));
      const cause = block.kind === 'fence' ? 'fence' : 'comment';
      if (gained) return [{ ...gained, cause, span: lineAround(text, block.start), edits }];
    }
  }
  return [];
}

const markerOf = (fence: string) => /^(?:`+|~+)/.exec(fence)?.[0] ?? '```';

function isClosed(fence: string): boolean {
  const { start } = lineAround(fence, fence.length);
  const line = fence.slice(start).trim();
  return start > 0 && line.startsWith(markerOf(fence)) && /^(?:`+|~+)$/.test(line);
}

/** A block that is left open runs to the end of the file, or borrows the end of the next one. */
function seemsOpen(source: string, { kind }: Block, fileEndsOpen: boolean): boolean {
  if (kind === 'html')
    return source.startsWith('<!--') && (!source.includes('-->') || source.includes('<!--', 4));
  return (
    !isClosed(source) ||
    new RegExp(String.raw`[\r\n]${markerOf(source)}\w`).test(source) ||
    (fileEndsOpen && /[\r\n]## /.test(source))
  );
}

function closeBefore(text: string, block: Block, at: number): TextEdit {
  const kept = text.slice(block.start, block.start + at).trimEnd();
  const end = block.start + kept.length;
  if (block.kind === 'html') return insert(end, ' -->');
  return insert(end, `\n${markerOf(kept)}`);
}

function findGained(before: SourceFile, after: SourceFile) {
  const had = new Set(listedIn(before).map(({ id }) => id));
  const has = new Set(listedIn(after).map(({ id }) => id));
  const ids = [...has].filter((id) => !had.has(id));
  // Beside numbered criteria, a plain bullet in a fence is likelier to be code.
  const unnumbered =
    had.size > 0 ? 0 : Math.max(0, unnumberedOf(after).length - unnumberedOf(before).length);
  const losesNone = [...had].every((id) => has.has(id));
  return losesNone && ids.length + unnumbered > 0 ? { ids, unnumbered } : undefined;
}
