import type { Element } from 'hast';
import { toHtml } from 'hast-util-to-html';
import { h, type Child } from 'hastscript';
import { parseMarkdown, prose } from './prose';
import { findExceededLimit } from './size-limits';

/** Markdown that Specrill wrote, as a preview shows it. Nothing is left out, since a person may send it. */
export function renderPreview(markdown: string): string {
  const parts = findExceededLimit(markdown) ? markdown.split(/^(?=## )/m) : [markdown];
  return toHtml(h(null, ...parts.flatMap(blocksOf)));
}

function blocksOf(text: string): Child[] {
  if (findExceededLimit(text)) return [h('pre', text)];
  return parseMarkdown(text).children.map((node) => {
    const drawn = prose([node], '');
    // A lens has headings of its own, and lowers those of a text.
    return node.type === 'heading' ? h(`h${node.depth}`, (drawn as Element[])[0]?.children) : drawn;
  });
}
