import path from 'node:path';
import type { Element, ElementContent } from 'hast';
import { h, type Child } from 'hastscript';
import type { Root, RootContent } from 'mdast';
import { toHast, type Handlers } from 'mdast-util-to-hast';
import { remark } from 'remark';
import remarkGfm from 'remark-gfm';
import { excerpt } from '../base/prose';
import { findExceededLimit } from './size-limits';
import { scrolling, toSource } from './page';

const parser = remark().use(remarkGfm);

/** A text that is too much to draw gives its start, as plain words. */
export function parseMarkdown(text: string): Root {
  if (!findExceededLimit(text)) return parser.parse(text);
  const start = { type: 'text' as const, value: excerpt(text, 1000) };
  return { type: 'root', children: [{ type: 'paragraph', children: [start] }] };
}

/** Blocks of the Markdown file at `from`. HTML in them shows as it is written, and an image is never loaded. */
export function prose(nodes: readonly RootContent[], from: string, more: Handlers = {}): Child {
  const tree = toHast(
    { type: 'root', children: [...nodes] },
    {
      handlers: {
        html: (_state, { value }: { value: string }, parent) => {
          const text = withoutComments(value);
          if (parent?.type !== 'root') return { type: 'text', value: text };
          return text.trim() === '' ? undefined : h('p.literal', text);
        },
        ...more,
      },
    },
  );
  return 'children' in tree
    ? (tree.children as ElementContent[]).map((n) => sanitize(n, from))
    : [];
}

/** A criterion is the contract, so even the backticks of its code spans are shown. */
export const exactProse = (text: string, from: string): Child =>
  prose(parseMarkdown(text).children, from, {
    inlineCode: (_state, { position }: RootContent) =>
      h('code', text.slice(position?.start.offset, position?.end.offset)),
  });

const withoutComments = (html: string) => html.replace(/<!--[^]*?-->/g, '');

function sanitize(node: ElementContent, from: string): ElementContent {
  if (node.type !== 'element') return node;
  const children = node.children.map((child) => sanitize(child, from));
  const { href, src, alt } = node.properties;
  switch (node.tagName) {
    case 'a':
      return String(href).startsWith('#user-content-')
        ? { ...node, children }
        : link(String(href), children, from);
    case 'img':
      return link(String(src), `[image: ${String(alt) || String(src)}]`, from);
    case 'table':
      return scrolling('Table', { ...node, children });
    case 'pre':
      return h('pre', { tabIndex: 0 }, children);
    // The page has the only h1, and its sections the only h2s.
    case 'h1':
    case 'h2':
      return h('h3', children);
    default:
      return { ...node, children };
  }
}

/** Only a web address or a file of the project becomes a link. */
function link(url: string, content: Child, from: string): Element {
  if (/^(?:https?:\/\/|mailto:)/i.test(url))
    return h('a', { href: url, rel: 'noreferrer' }, content);
  const written = process.getBuiltinModule('node:querystring').unescape(url.replace(/[#?].*/, ''));
  const file = path.posix.join(written.startsWith('/') ? '.' : path.posix.dirname(from), written);
  const isFile = written !== '' && !/^\/\/|[:\\]/.test(written) && !/^\.\.(?:\/|$)/.test(file);
  return isFile ? h('a', toSource(file), content) : h('span', content);
}
