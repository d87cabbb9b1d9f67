import type { Block, Heading, ListItem } from './blocks';
import { findFrontmatter, type Frontmatter } from './frontmatter';
import { Scanner, withLineFeeds } from './scanner';

/** The block structure of a Markdown text, as CommonMark with GFM tables reads it. */
export interface Outline {
  readonly frontmatter: Frontmatter | undefined;
  readonly headings: readonly Heading[];
  readonly items: readonly ListItem[];
  /** In document order, and never overlapping. */
  readonly blocks: readonly Block[];
}

/** One pass over the lines, with no inline parsing: this is the keystroke path. */
export function parseOutline(text: string): Outline {
  const frontmatter = findFrontmatter(text);
  const scanner = new Scanner(withLineFeeds(text));
  scanner.readLines(frontmatter?.end ?? 0, text.length);
  return { frontmatter, headings: scanner.headings, items: scanner.items, blocks: scanner.blocks };
}
