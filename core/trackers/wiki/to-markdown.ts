import { codeSpan, fenced } from '../../formats/markdown-text';
import { BAR, GAP, SPACE, type WikiNode } from './from-markdown';

/**
 * A document of Jira's as Markdown, line for line. remark's printer would escape the brackets of
 * source tags and the comments that hold markers.
 */
export const markdownOf = (document: WikiNode): string => blocks(document, '\n\n');

const childrenOf = (node: WikiNode) =>
  Array.from({ length: node.childCount }, (_, index) => node.child(index));

const blocks = (node: WikiNode, between: string) =>
  childrenOf(node)
    .map(block)
    .filter((text) => text !== '')
    .join(between);

function block(node: WikiNode): string {
  const attribute = (name: string) => attributeOf(node, name);
  switch (node.type.name) {
    case 'paragraph':
      return inline(node);
    case 'heading':
      return `${'#'.repeat(Number(attribute('level')))} ${inline(node).replaceAll('\n', ' ')}`;
    case 'bulletList':
      return list(node, '- ');
    case 'orderedList':
      // Jira keeps no numbers, and counting would make a new item change those below it.
      return list(node, '1. ');
    case 'codeBlock':
      return fenced(node.textContent.replaceAll(GAP, '')).replace(
        '\n',
        () => `${attribute('language')}\n`,
      );
    case 'blockquote':
    case 'panel':
      return blocks(node, '\n\n').replace(/^/gm, '> ').replace(/^> $/gm, '>');
    case 'rule':
      return '---';
    case 'table':
      return table(node);
    case 'media':
      return `![${escaped(attribute('alt'))}](${encodeURI(attribute('url') || attribute('id'))})`;
    default:
      return node.isTextblock ? inline(node) : blocks(node, '\n\n');
  }
}

function attributeOf({ attrs }: Pick<WikiNode, 'attrs'>, name: string): string {
  const value: unknown = attrs[name];
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

const list = (node: WikiNode, marker: string) =>
  childrenOf(node)
    .map((item) => marker + blocks(item, '\n').replace(/\n(?=.)/g, '\n'.padEnd(marker.length + 1)))
    .join('\n');

function table(node: WikiNode): string {
  const rows = childrenOf(node).map((row) =>
    childrenOf(row).map((cell) => {
      // Jira makes a header bold by itself.
      const plain = cell.type.name === 'tableHeader' ? 'strong' : undefined;
      return childrenOf(cell)
        .map((child) => (child.isTextblock ? inline(child, plain) : block(child)))
        .join(' ')
        .replaceAll('\n', ' ')
        .replaceAll(BAR, '|')
        .replaceAll('|', '\\|');
    }),
  );
  const [head = [], ...body] = rows;
  return [head, head.map(() => '---'), ...body].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

const DELIMITERS = { strike: '~~', strong: '**', em: '*' };

function inline(parent: WikiNode, ignored?: string): string {
  let [text, open] = ['', [] as string[]];
  /** Closes and opens emphasis, with any white space outside it. */
  const write = (wanted: string[], words: string) => {
    const differs = open.findIndex((delimiter) => !wanted.includes(delimiter));
    const kept = differs < 0 ? open : open.slice(0, differs);
    const opened = wanted.filter((delimiter) => !kept.includes(delimiter));
    const [before, after] = [text.trimEnd(), words.trimStart()];
    const space = text.slice(before.length) + words.slice(0, words.length - after.length);
    text = before + open.slice(kept.length).reverse().join('') + space + opened.join('') + after;
    open = [...kept, ...opened];
  };
  for (const node of childrenOf(parent)) {
    const has = (name: string) => name !== ignored && markOf(node, name);
    const wanted = Object.entries(DELIMITERS).flatMap(([name, mark]) => (has(name) ? mark : []));
    const words = wordsOf(node);
    if (words.trim() !== '') write(wanted, words);
    else if (words === '\n') write([], words);
    else text += words;
  }
  write([], '');
  return text
    .split('\n')
    .map((line) => line.trim().replace(BLOCK_START, '\\$&'))
    .join('\n')
    .trim();
}

const BLOCK_START = /^(?:#(?=#{0,5}(?: |$))|>|[-+*=](?= |[-=]*$))|(?<=^\d{1,9})[.)](?= |$)/;

const markOf = ({ marks }: WikiNode, name: string) => marks.find(({ type }) => type.name === name);

const PADDING = new RegExp(`(?:${SPACE}|(?<=<!) )?${GAP}${SPACE}?`, 'g');

function wordsOf(node: WikiNode): string {
  const attribute = (name: string) => attributeOf(node, name);
  if (node.type.name === 'hardBreak') return '\n';
  if (node.type.name === 'mention') return `@${escaped(attribute('id'))}`;
  if (!node.isText) return attribute('url') || attribute('text') || attribute('shortName');
  const text = node.textContent.replace(PADDING, '');
  if (markOf(node, 'code')) return text && codeSpan(text);
  const link = markOf(node, 'link');
  if (!link) return escaped(text);
  const href = attributeOf(link, 'href');
  return href === text || href === `mailto:${text}`
    ? text
    : `[${escaped(text)}](${href.replace(/[ ()]/g, (part) => `%${part.charCodeAt(0).toString(16)}`)})`;
}

/** Comments, and links in Markdown's own form, stay as they are. */
const escaped = (text: string) =>
  text.replace(
    /<!--.{0,1000}?-->|\\(?=[!-/:-@[-`{-~]|$)|`|(?<! )\*|\*(?! )|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|~(?=~)|<(?=[a-z/])|&(?=#?\w+;)/giu,
    (match) => (match.length > 1 ? match : `\\${match}`),
  );
