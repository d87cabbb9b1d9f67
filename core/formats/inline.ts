import { groupBy } from '../base/collections';
import { countWhile, findAll, slice, type Span } from '../base/text';
import type { Block } from './blocks';
import { isUnclosedMarker } from './html-blocks';
import type { Outline } from './outline';
import { parseCells } from './tables';

/** A stretch of Markdown that is not prose. */
export interface Literal extends Span {
  readonly kind: 'code-block' | 'code-span' | 'comment';
}

/** In document order, and never overlapping. */
export function parseLiterals(text: string, outline: Outline): Literal[] {
  return outline.blocks.flatMap((block) => parseBlockLiterals(text, block));
}

export function parseBlockLiterals(text: string, block: Block): Literal[] {
  switch (block.kind) {
    case 'fence':
    case 'indented':
      return [{ kind: 'code-block', start: block.start, end: block.end }];
    case 'html':
      return scan(text, block, /<!--/g, true);
    case 'table-head':
    case 'table-row':
      if (!/[`<]/.test(slice(text, block))) return [];
      return parseCells(text, block).flatMap((cell) => scan(text, cell, OPENER, false));
    case 'paragraph':
    case 'heading':
      return scan(text, block, OPENER, false);
  }
}

const OPENER = /\\[\\`<]|`+|<!--/g;

function scan(text: string, span: Span, opener: RegExp, inHtml: boolean): Literal[] {
  const source = slice(text, span);
  const literals: Literal[] = [];
  let lastClose: number | undefined;
  let runs: Map<number, RegExpExecArray[]> | undefined;

  opener.lastIndex = 0;
  for (let match; (match = opener.exec(source));) {
    const [token] = match;
    const start = match.index;
    let end: number | undefined;
    if (token === '<!--') {
      lastClose ??= source.lastIndexOf('-->');
      if (isUnclosedMarker(text, span.start + start)) end = markerEnd(source, start);
      else if (lastClose > start) end = source.indexOf('-->', start + 2) + 3;
      else if (inHtml) end = source.length;
    } else if (token.startsWith('`')) {
      runs ??= groupBy(findAll(source, /`+/g), (run) => run[0].length);
      const candidates = runs.get(token.length) ?? [];
      const closer = candidates[countWhile(candidates, (run) => run.index <= start)];
      if (closer) end = closer.index + token.length;
    }
    if (end === undefined) continue;
    literals.push({
      kind: token === '<!--' ? 'comment' : 'code-span',
      start: span.start + start,
      end: span.start + end,
    });
    opener.lastIndex = end;
  }
  return literals;
}

/** An unclosed marker stops at the next comment on its line, else with the line. */
function markerEnd(source: string, start: number): number {
  const length = source.slice(start + 4).search(/<!--|[\r\n]/);
  return length < 0 ? source.length : start + 4 + length;
}
