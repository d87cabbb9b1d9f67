import { trimSpan, type Span } from '../base/text';
import type { Block, Heading, ListItem } from './blocks';
import { findHtmlEnd, type HtmlEnd } from './html-blocks';
import { isTableHead } from './tables';

/** The scanner ends lines at line feeds. The length stays the same, so offsets hold. */
export const withLineFeeds = (text: string): string =>
  text.includes('\r') ? text.replace(/\r(?!\n)/g, '\n') : text;

/** Deeper markers are read as text, which keeps the scan linear. */
const MAX_DEPTH = 64;

type Open<T> = { -readonly [K in keyof T]: T[K] };

/** A list item, or a block quote when there is no `item`. */
interface Container {
  readonly item: Open<ListItem> | undefined;
  readonly width: number;
  empty: boolean;
  /** The innermost item from here outwards, and whether any of those containers is a quote. */
  readonly owner: ListItem | undefined;
  readonly quoted: boolean;
}

type Leaf =
  | {
      readonly kind: 'paragraph';
      readonly block: Open<Block>;
      lastLine: number;
      previousEnd: number;
    }
  | { readonly kind: 'fence'; readonly block: Open<Block>; readonly marker: string }
  | { readonly kind: 'html'; readonly block: Open<Block>; readonly until: HtmlEnd }
  | { readonly kind: 'indented'; readonly block: Open<Block> }
  | { readonly kind: 'table' };

// By character code: what a line that starts with it may open. Most lines need no pattern at all.
const [CONTAINER, LEAF] = [1, 2];
const MAY_OPEN = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return (/[->+*\d]/.test(character) ? CONTAINER : 0) | (/[-#`~<*_=|:]/.test(character) ? LEAF : 0);
});
const ATX = /^#{1,6}(?:[ \t]|$)/;
const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;
const UNDERLINE = /^(?:=+|-+)[ \t]*$/;
const BREAK = /^(?:(?:-[ \t]*){2}-[- \t]*|(?:\*[ \t]*){2}\*[* \t]*|(?:_[ \t]*){2}_[_ \t]*)$/;
const MARKER = /^(?:[-+*]|(\d{1,9})[.)])(?=[ \t]|$)/;

/** Reads lines as CommonMark with GFM tables does, and collects the blocks that they make. */
export class Scanner {
  readonly headings: Heading[] = [];
  readonly items: ListItem[] = [];
  readonly blocks: Block[] = [];
  private readonly containers: Container[] = [];
  private leaf: Leaf | undefined;

  // The line being read: its end, its next character that is not a space, that character's
  // column, the columns that containers took, and how many containers go on.
  private end = 0;
  private at = 0;
  private column = 0;
  private taken = 0;
  private matched = 0;

  constructor(private readonly text: string) {}

  /** Reads each line that starts before `to`, and returns where the next one starts. */
  readLines(from: number, to: number): number {
    const { text } = this;
    let start = from;
    while (start < to) {
      const lineFeed = text.indexOf('\n', start);
      const stop = lineFeed < 0 ? text.length : lineFeed;
      this.end = stop > start && text.charCodeAt(stop - 1) === 13 ? stop - 1 : stop;
      this.at = start;
      this.column = this.taken = 0;
      this.readLine();
      start = stop + 1;
    }
    return start;
  }

  /** The kind of block that the last line is in, unless that lies in a list or a quote. */
  get openAtTop(): Leaf['kind'] | undefined {
    return this.containers.length === 0 ? this.leaf?.kind : undefined;
  }

  private readLine(): void {
    this.skipSpaces(0);
    this.matched = 0;
    if (this.containers.length > 0) this.matchContainers();
    if (!this.leaf || this.leaf.kind === 'paragraph' || !this.continueLiteral()) {
      while (this.mayOpen(CONTAINER) && this.openContainer());
      this.readLeaf();
    }
    if (this.at === this.end) return;
    // Not `for…of`, whose iterator costs more than the rest of a line until V8 has optimised it.
    for (let depth = 0, container; (container = this.containers[depth]); depth++) {
      container.empty = false;
      if (container.item) container.item.end = this.end;
    }
  }

  private skipSpaces(after: number): void {
    this.at += after;
    this.column += after;
    for (; this.at < this.end; this.at++) {
      const code = this.text.charCodeAt(this.at);
      if (code === 32) this.column++;
      else if (code === 9) this.column += 4 - (this.column % 4);
      else break;
    }
  }

  private get indent(): number {
    return this.column - this.taken;
  }

  private get rest(): string {
    return this.text.slice(this.at, this.end);
  }

  private get allMatched(): boolean {
    return this.matched === this.containers.length;
  }

  /** The line would go on with an open paragraph unless it starts a block that may interrupt one. */
  private get interrupts(): boolean {
    return this.leaf?.kind === 'paragraph' && this.allMatched;
  }

  private mayOpen(what: number): boolean {
    if (this.at >= this.end || this.column - this.taken >= 4) return false;
    const code = this.text.charCodeAt(this.at);
    return code < 128 && ((MAY_OPEN[code] ?? 0) & what) !== 0;
  }

  private matchContainers(): void {
    for (let container; (container = this.containers[this.matched]);) {
      if (!container.item) {
        if (!this.takeQuoteMarker()) return;
      } else if (this.at === this.end) {
        if (container.empty) return;
      } else if (this.indent >= container.width) this.taken += container.width;
      else return;
      this.matched++;
    }
  }

  private takeQuoteMarker(): boolean {
    if (this.indent >= 4 || this.text[this.at] !== '>') return false;
    const afterMarker = this.column + 1;
    this.skipSpaces(1);
    this.taken = Math.min(this.column, afterMarker + 1);
    return true;
  }

  /** Whether the line belongs to an open code or HTML block. */
  private continueLiteral(): boolean {
    const { leaf } = this;
    if (!leaf || !this.allMatched) return false;
    const blank = this.at === this.end;
    switch (leaf.kind) {
      case 'fence':
        if (
          this.indent < 4 &&
          this.text.startsWith(leaf.marker, this.at) &&
          /^(?:`+|~+)[ \t]*$/.test(this.rest)
        )
          this.leaf = undefined;
        break;
      case 'html':
        if (leaf.until(this.rest)) this.leaf = undefined;
        break;
      case 'indented':
        if (!blank && this.indent < 4) return false;
        break;
      case 'paragraph':
      case 'table':
        return false;
    }
    if (!blank) leaf.block.end = this.end;
    return true;
  }

  private openContainer(): boolean {
    if (this.matched >= MAX_DEPTH) return false;
    if (this.takeQuoteMarker()) return this.push(undefined, 0, false);

    const { rest, at: start } = this;
    const marker = MARKER.exec(rest);
    if (!marker || BREAK.test(rest)) return false;
    const { length } = marker[0];
    const empty = rest.trimEnd().length === length;
    if (this.interrupts && (empty || (marker[1] !== undefined && marker[1] !== '1'))) return false;

    const afterMarker = this.column + length;
    this.skipSpaces(length);
    const content = empty || this.column - afterMarker > 4 ? afterMarker + 1 : this.column;
    const width = content - this.taken;
    this.taken = content;
    const outer = this.closeUnmatched();
    const item = {
      start,
      end: start + length,
      contentStart: this.at,
      parent: outer?.owner,
      quoted: outer?.quoted ?? false,
    };
    this.items.push(item);
    return this.push(item, width, empty);
  }

  private push(item: Container['item'], width: number, empty: boolean): true {
    const outer = this.closeUnmatched();
    this.matched = this.containers.push({
      item,
      width,
      empty,
      owner: item ?? outer?.owner,
      quoted: !item || outer?.quoted === true,
    });
    return true;
  }

  /** Returns the innermost container that stays open. */
  private closeUnmatched(): Container | undefined {
    const { containers, matched } = this;
    while (containers.length > matched) containers.pop();
    this.leaf = undefined;
    return matched > 0 ? containers[matched - 1] : undefined;
  }

  private readLeaf(): void {
    const { leaf } = this;
    if (this.at === this.end) this.closeUnmatched();
    else if (this.mayOpen(LEAF) && this.startMarkedBlock()) return;
    else if (leaf?.kind === 'paragraph') {
      leaf.previousEnd = leaf.block.end;
      leaf.lastLine = this.at;
      leaf.block.end = this.end;
    } else if (this.indent >= 4) this.leaf = { kind: 'indented', block: this.addBlock('indented') };
    else if (leaf?.kind === 'table' && this.allMatched) {
      this.addBlock('table-row');
      this.leaf = leaf;
    } else {
      this.leaf = {
        kind: 'paragraph',
        block: this.addBlock('paragraph'),
        lastLine: this.at,
        previousEnd: this.at,
      };
    }
  }

  private startMarkedBlock(): boolean {
    const { rest, leaf } = this;
    const first = rest[0];
    const level = first === '#' && ATX.test(rest) && rest.search(/[^#]|$/);
    if (level) {
      const title = trimSpan(this.text, {
        start: this.at + level,
        end: this.at + closingHashes(rest, level),
      });
      this.addHeading(this.addBlock('heading'), level, title);
      return true;
    }
    const marker = (first === '`' || first === '~') && FENCE.exec(rest)?.[0];
    if (marker) {
      this.leaf = { kind: 'fence', block: this.addBlock('fence'), marker };
      return true;
    }
    const until =
      first === '<' && findHtmlEnd(this.text, this.at, rest, leaf?.kind === 'paragraph');
    if (until) {
      const block = this.addBlock('html');
      if (!until(rest)) this.leaf = { kind: 'html', block, until };
      return true;
    }
    if (leaf?.kind === 'paragraph' && this.allMatched && this.convertParagraph(leaf, rest))
      return true;
    if (!BREAK.test(rest)) return false;
    this.closeUnmatched();
    return true;
  }

  /** An underline makes the paragraph a heading; a delimiter row makes its last line a table head. */
  private convertParagraph(
    { block, lastLine, previousEnd }: Leaf & { kind: 'paragraph' },
    rest: string,
  ): boolean {
    if (UNDERLINE.test(rest)) {
      const title = trimSpan(this.text, block);
      block.kind = 'heading';
      block.end = this.end;
      this.addHeading(block, rest.startsWith('=') ? 1 : 2, title);
      this.leaf = undefined;
      return true;
    }
    const head = { start: lastLine, end: block.end };
    if (!isTableHead(this.text, head, { start: this.at, end: this.end })) return false;
    if (lastLine === block.start) this.blocks.pop();
    else block.end = previousEnd;
    this.blocks.push({ ...block, ...head, kind: 'table-head' });
    this.leaf = { kind: 'table' };
    return true;
  }

  private addBlock(kind: Block['kind']): Open<Block> {
    const outer = this.closeUnmatched();
    const quoted = outer?.quoted ?? false;
    const block = { start: this.at, end: this.end, kind, item: outer?.owner, quoted };
    this.blocks.push(block);
    return block;
  }

  private addHeading({ start, end }: Span, level: number, title: Span): void {
    this.headings.push({ start, end, level, title, nested: this.containers.length > 0 });
  }
}

/** Where the optional closing `##` of a heading line starts, else the end of the line. */
function closingHashes(line: string, level: number): number {
  let at = line.trimEnd().length;
  if (line[at - 1] !== '#') return line.length;
  while (at > level && line[at - 1] === '#') at--;
  return /[ \t]/.test(line.charAt(at - 1)) ? at : line.length;
}
