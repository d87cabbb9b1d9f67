import type { Span } from '../base/text';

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
