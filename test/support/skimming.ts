import type { Span } from '../../core/base/text';
import type { Heading } from '../../core/formats/blocks';
import { parseOutline, type Outline } from '../../core/formats/outline';
import { parseSections, within } from '../../core/formats/sections';
import { skim } from '../../core/formats/skim';

/** The sections of a text with all that they hold, from a skim and from the whole outline. */
export function readBothWays(text: string): { skimmed: string; whole: string } {
  const [outline, skimmed] = [parseOutline(text), skim(text)];
  const render = (
    headings: readonly Heading[],
    outlineOf: (section: Span) => Omit<Outline, 'frontmatter'>,
  ) =>
    parseSections(text, headings)
      .flatMap((section) => {
        const { headings, items, blocks } = outlineOf(section);
        return [section, ...[headings, items, blocks].flatMap((all) => within<Span>(all, section))];
      })
      .map((each) => JSON.stringify(each))
      .join('\n');
  const opening = outline.headings.filter(({ nested }) => !nested);
  return {
    skimmed: render(skimmed.headings, (section) => skimmed.outlineOf(section)),
    whole: render(opening, () => outline),
  };
}
