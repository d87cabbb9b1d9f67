import { countWhile, findSpan, slice, type Span } from '../../base/text';
import type { Block, ListItem } from '../../formats/blocks';
import { within, type Section } from '../../formats/sections';
import type { SourceFile } from '../../workspace/source-file';
import type { Spec } from '../project';
import { criteriaOf } from './criteria';
import { splitSourceTag } from './criterion';
import { parseLabel, withoutComments } from './criterion-label';

/** A bullet, checkbox or numbered item among a spec's criteria that has no R-ID. */
export interface Unnumbered {
  /** The whole entry: wrapped lines, sub-bullets and further paragraphs. */
  readonly span: Span;
  /** Where its words start, after the marker and any checkbox. */
  readonly textStart: number;
  /** On one line, without the source tag. */
  readonly text: string;
}

/** In document order. */
export const unnumberedOf = (file: SourceFile | undefined): readonly Unnumbered[] =>
  file?.derive(parseUnnumbered) ?? [];

/** Only a spec with R-IDs can lack one. */
export const unnumberedIn = (spec: Spec): readonly Unnumbered[] =>
  spec.supports('records') ? unnumberedOf(spec.body) : [];

const CHECKBOX = /^\[[ xX~-]\](?:\s+|$)/;
/** The end of a subheading or lead-in whose bullets are remarks. */
const REMARKS =
  /(?:^notes?|\b(?:limitations|dependencies|out of scope|non-goals|examples?|references|risks|questions))[\s:*_]*$/i;
const ASIDE = /^[*_]*\([^()]*\)[*_.]*$/;

function parseUnnumbered(file: SourceFile): Unnumbered[] {
  const { section, all, malformed } = criteriaOf(file);
  if (!section) return [];
  const { text } = file;
  const { items, blocks } = file.skim.outlineOf(section);
  const listed = all.filter(({ label }) => label);
  const labels = [...listed, ...malformed]
    .map(({ idSpan }) => idSpan)
    .sort((a, b) => a.start - b.start);
  const hasLabel = (item: ListItem) => within(labels, item).length > 0;

  return listsIn(section, items, blocks).flatMap(({ leadIn, members }) => {
    // Beside numbered criteria, a list that a paragraph introduces explains them.
    const isRemarks =
      leadIn !== undefined &&
      (REMARKS.test(
        slice(text, leadIn)
          .slice(-100)
          .replace(/^[#*_\s]+/, ''),
      ) ||
        (listed.length > 0 && leadIn.kind === 'paragraph' && !members.some(hasLabel)));
    return members.flatMap((item) => {
      const first = findSpan(blocks, item.contentStart);
      if (first?.kind !== 'paragraph' || first.item !== item) return [];
      if (hasLabel(item) || parseLabel(text, first)) return [];
      const content = text.slice(item.contentStart, item.end);
      const checkbox = CHECKBOX.exec(content)?.[0] ?? '';
      if ((isRemarks && !checkbox) || /<!--\s*flow-next:question/.test(content)) return [];
      const words = splitSourceTag(
        withoutComments(content.slice(checkbox.length)).replace(/\s+/g, ' ').trim(),
      ).text;
      if (words === '' || ASIDE.test(words)) return [];
      const span = { start: item.start, end: item.end };
      return [{ span, textStart: item.contentStart + checkbox.length, text: words }];
    });
  });
}

interface List {
  /** The nearest subheading or paragraph above it. */
  readonly leadIn: Block | undefined;
  readonly members: ListItem[];
}

function listsIn(section: Section, items: readonly ListItem[], blocks: readonly Block[]): List[] {
  const leadIns = blocks.filter(
    ({ kind, item, quoted }) => !item && !quoted && (kind === 'paragraph' || kind === 'heading'),
  );
  const lists: List[] = [];
  for (const item of within(items, section)) {
    if (item.parent || item.quoted) continue;
    const leadIn = leadIns[countWhile(leadIns, ({ start }) => start < item.start) - 1];
    const last = lists.at(-1);
    if (last && last.leadIn === leadIn) last.members.push(item);
    else lists.push({ leadIn, members: [item] });
  }
  return lists;
}
