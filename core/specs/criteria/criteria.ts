import { findAll, findSpan, lineAround, slice, spanAt, trimSpan, type Span } from '../../base/text';
import type { Block } from '../../formats/blocks';
import { parseBlockLiterals } from '../../formats/inline';
import { within, type Section } from '../../formats/sections';
import type { SourceFile } from '../../workspace/source-file';
import { isRid } from '../ids';
import { coverageRowsOf } from './coverage-table';
import { Criterion } from './criterion';
import { hasText, parseLabel, textAfter, type Label, type MalformedLabel } from './criterion-label';

export interface Criteria {
  /** In document order. A duplicated id appears more than once. */
  readonly all: readonly Criterion[];
  /** The first definition of each id. */
  readonly byId: ReadonlyMap<string, Criterion>;
  readonly malformed: readonly MalformedLabel[];
  /** The section that holds the criteria, or that should. */
  readonly section: Section | undefined;
}

export const criteriaOf = (file: SourceFile | undefined): Criteria =>
  file?.derive(parseCriteria) ?? NONE;

const NONE: Criteria = { all: [], byId: new Map(), malformed: [], section: undefined };

const ACCEPTANCE = /^acceptance(?: criteri(?:a|on))?(?: ?[(:–—-].*)?$/;
const REQUIREMENTS = /^requirements(?: ?\(.*)?$/;

/** A label where a criterion could stand. */
interface Candidate {
  readonly label: Label;
  readonly span: Span;
  /** A top-level bullet always defines. Any other place defines only an id that nothing else does. */
  readonly firm: boolean;
}

function parseCriteria(file: SourceFile): Criteria {
  const named = [ACCEPTANCE, REQUIREMENTS].flatMap((name) =>
    file.sections.filter((section) => name.test(section.name)),
  );
  const { section, candidates } =
    named.length > 0 ? readNamedSections(file, named) : readUnnamedSection(file);

  const known = new Set(
    candidates
      .filter(({ firm, label }) => firm && label.kind === 'read')
      .map(({ label }) => label.id),
  );
  const chosen = candidates.filter(({ firm, label }) => {
    if (firm) return true;
    if (known.has(label.id)) return false;
    if (label.kind === 'read') known.add(label.id);
    return true;
  });

  const { text } = file;
  const listed: Criterion[] = [];
  const malformed: MalformedLabel[] = [];
  chosen.forEach(({ label, span }, index) => {
    if (label.kind === 'malformed') return void malformed.push(label);
    const next = chosen[index + 1]?.span.start ?? Infinity;
    const own = trimSpan(text, { start: span.start, end: Math.min(span.end, next) });
    const words = () => textAfter(text, label, own.end);
    if (hasText(text, label, own.end))
      listed.push(new Criterion(label.id, label.idSpan, own, label, words));
    else
      malformed.push({
        ...label,
        kind: 'malformed',
        reason: `${label.id} has no text. Say what must be true, or remove the line.`,
      });
  });

  const all = listed.length > 0 ? listed : readTable(file);
  return {
    all,
    byId: new Map(all.toReversed().map((each) => [each.id, each] as const)),
    malformed,
    section,
  };
}

/** The first section with definitions is the real one. Others may add ids, and repeat them freely. */
function readNamedSections(file: SourceFile, named: readonly Section[]) {
  const read = named.map((section) => ({ section, candidates: findCandidates(file, section) }));
  const main = read.find(({ candidates }) => candidates.some(({ firm }) => firm)) ?? read[0];
  const seen = new Set(main?.candidates.map(({ span }) => span.start));
  const others = read
    .flatMap(({ candidates }) => candidates)
    .filter(({ span }) => !seen.has(span.start) && seen.add(span.start))
    .map((candidate) => ({ ...candidate, firm: false }));
  return { section: main?.section, candidates: inOrder([...(main?.candidates ?? []), ...others]) };
}

/** A heading in another language, or a misspelt one: take the first list that starts `- **R1:**`. */
function readUnnamedSection(file: SourceFile) {
  const items = file.text.includes('**R1:**') ? file.outline.items : [];
  const first = items.find(
    (item) => !item.parent && !item.quoted && file.text.startsWith('**R1:**', item.contentStart),
  );
  const section = first && file.sections.findLast(({ start }) => start <= first.start);
  // Risks are numbered R1, R2 too.
  return section && !section.name.includes('risk')
    ? { section, candidates: findCandidates(file, section) }
    : { section: undefined, candidates: [] };
}

function findCandidates(file: SourceFile, section: Section): Candidate[] {
  const { text } = file;
  const outline = file.skim.outlineOf(section);
  const headings = within(outline.headings, section).flatMap(({ title }): Candidate[] => {
    const label = parseLabel(text, title);
    if (label?.kind !== 'read' || !label.delimited) return [];
    const reason = `A heading does not define a criterion. Write "- **${label.id}:** …".`;
    return [{ label: { ...label, kind: 'malformed', reason }, span: title, firm: false }];
  });
  const lines = within(outline.blocks, section)
    .filter(
      ({ kind, quoted }) =>
        !quoted &&
        (kind === 'paragraph' || kind === 'html' || kind === 'indented' || kind === 'heading'),
    )
    .flatMap((block) => [...readBullet(text, block), ...readLooseLines(text, block)]);
  if (lines.some(({ firm }) => firm)) return inOrder([...headings, ...lines]);
  // A section written without bullets can hold duplicates too.
  return inOrder([
    ...headings,
    ...lines.map((line) => ({
      ...line,
      firm: line.span.start === lineAround(text, line.span.start).start,
    })),
  ]);
}

const inOrder = (candidates: Candidate[]) => candidates.sort((a, b) => a.span.start - b.span.start);

function readBullet(text: string, block: Block): Candidate[] {
  const { item } = block;
  const label = item?.contentStart === block.start ? parseLabel(text, block) : undefined;
  if (!item || !label) return [];
  if (label.kind === 'malformed') return item.parent ? [] : [{ label, span: item, firm: true }];
  if (item.parent && (!label.delimited || label.emphasis === '')) return [];
  return [{ label, span: item, firm: !item.parent && !label.remark }];
}

// What a terminal or a web page leaves in pasted text, and no editor shows.
const UNSEEN = String.raw`(?:\x1b\[[\d;]{0,20}m|[\u200b\ufeff]){0,4}`;
const LOOSE_LINE = new RegExp(
  String.raw`^([ \t]*)(${UNSEEN}(?:[-*+•]|\d+[.)])[^\S\r\n]*)??(?=(?:\[.\] )?(?:\*\*|__)?R[-_ ]?\d)`,
  'gm',
);

/** Labels that start a line without being a Markdown list item, such as a bare `**R1:** …`. */
function readLooseLines(text: string, block: Block): Candidate[] {
  const source = slice(text, block);
  const inBullet = block.item?.contentStart === block.start;

  const matches = findAll(source, LOOSE_LINE, inBullet ? 1 : 0);
  if (matches.length === 0) return [];
  const literals = block.kind === 'indented' ? [] : parseBlockLiterals(text, block);
  return matches.flatMap((match) => {
    const start = block.start + match.index + match[0].length;
    if (findSpan(literals, start)) return [];
    const label = parseLabel(text, { start, end: lineAround(text, start).end });
    if (!label || (label.kind === 'read' && (!label.delimited || label.remark))) return [];
    // A wrapped line may happen to start with a reference.
    if (block.item && (label.kind === 'malformed' || label.emphasis === '')) return [];
    const end = block.kind === 'html' ? lineAround(text, start).end : block.end;
    // A bullet in all but its space, such as one pasted with a no-break space.
    const firm = match[1] === '' && match[2] !== undefined && block.kind === 'paragraph';
    return [{ label, span: { start: start - (match[2]?.length ?? 0), end }, firm }];
  });
}

function readTable(file: SourceFile): Criterion[] {
  const seen = new Set<string>();
  return coverageRowsOf(file).flatMap((row) => {
    const cell = slice(file.text, row.idCell);
    const id = cell.replace(/[*`]/g, '');
    if (!isRid(id) || seen.has(id)) return [];
    seen.add(id);
    const idSpan = spanAt(row.idCell.start + cell.indexOf(id), id.length);
    return [new Criterion(id, idSpan, row, undefined, () => row.description)];
  });
}
