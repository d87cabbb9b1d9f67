import type { Span } from '../base/text';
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

export interface Heading extends Span {
  readonly level: number;
  readonly title: Span;
  /** Inside a list or a quote, where it opens no section. */
  readonly nested: boolean;
}

/** Runs from the marker to the end of its last line, sub-lists included. */
export interface ListItem extends Span {
  readonly contentStart: number;
  readonly parent: ListItem | undefined;
  readonly quoted: boolean;
}

export interface Block extends Span {
  readonly kind:
    'paragraph' | 'heading' | 'fence' | 'indented' | 'html' | 'table-head' | 'table-row';
  readonly item: ListItem | undefined;
  readonly quoted: boolean;
}

/** One pass over the lines, with no inline parsing: this is the keystroke path. */
export function parseOutline(text: string): Outline {
  const frontmatter = findFrontmatter(text);
  const scanner = new Scanner(withLineFeeds(text));
  scanner.readLines(frontmatter?.end ?? 0, text.length);
  return { frontmatter, headings: scanner.headings, items: scanner.items, blocks: scanner.blocks };
}
