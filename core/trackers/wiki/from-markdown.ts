import { defaultSchema as schema } from '@atlaskit/adf-schema/schema-default';
import type { ListItem, Nodes, PhrasingContent, RootContent, Table } from 'mdast';
import { remark } from 'remark';
import remarkGfm from 'remark-gfm';

export type WikiNode = ReturnType<typeof schema.node>;
type Mark = ReturnType<typeof schema.mark>;

/** Has no width, and parts what Jira would read as one. The reader drops it. */
export const GAP = '\u200b';
/** The one character beyond ASCII that markup may touch. Beside a `GAP` the reader drops it too. */
export const SPACE = '\u00a0';
/** Jira Cloud ends a cell at any `|`, even an escaped one. */
export const BAR = '¦';

const parser = remark().use(remarkGfm, { singleTilde: false });
/** Jira Cloud takes these short names for Java. */
const LANGUAGES = new Map([
  ['js', 'javascript'],
  ['sh', 'bash'],
]);
const MARKS = { strong: 'strong', emphasis: 'em', delete: 'strike' };

/** Markdown as a document of Jira's. What Jira has no form for is shown as it was written. */
export function documentOf(markdown: string): WikiNode {
  const sourceOf = ({ position }: Nodes) =>
    markdown.slice(position?.start.offset, position?.end.offset);

  function runsOf(nodes: readonly PhrasingContent[], marks: readonly Mark[] = []): Run[] {
    return nodes.flatMap((node): Run[] => {
      if (node.type === 'text') return [{ text: node.value, marks }];
      if (node.type === 'break') return [{ text: '\n', marks }];
      if (node.type === 'inlineCode')
        return [{ text: node.value.replace(/\s+/g, ' '), marks: [schema.mark('code')] }];
      if (node.type === 'strong' || node.type === 'emphasis' || node.type === 'delete')
        return runsOf(node.children, schema.mark(MARKS[node.type]).addToSet(marks));
      if (node.type !== 'link' || !/^(?:https?|mailto):[^\s|[\]]+$/.test(node.url))
        return [{ text: sourceOf(node), marks }];
      return runsOf(node.children, schema.mark('link', { href: node.url }).addToSet(marks));
    });
  }

  function blockOf(node: RootContent, depth: number): WikiNode {
    const literal = () => create('paragraph', inline([{ text: sourceOf(node), marks: [] }]));
    if (node.type === 'paragraph') return create('paragraph', inline(runsOf(node.children)));
    if (node.type === 'list')
      return create(
        node.ordered ? 'orderedList' : 'bulletList',
        node.children.map((item) => itemOf(item, depth + 1)),
      );
    if (node.type === 'code') {
      // The library takes such a line in a sub-list for an item, and code cannot quote its own end.
      const code = node.value
        .replace(/\{(?=code|noformat|quote)/g, `{${GAP}`)
        .replace(/(?<=\n)(?=[*#])/g, depth > 1 ? GAP : '');
      return create('codeBlock', [schema.text(code || GAP)], {
        language: LANGUAGES.get(node.lang ?? '') ?? node.lang,
      });
    }
    if (depth > 0) return literal();
    if (node.type === 'heading')
      return create('heading', inline(oneLine(runsOf(node.children))), { level: node.depth });
    if (node.type === 'thematicBreak') return create('rule', []);
    if (node.type === 'table') return tableOf(node);
    if (node.type !== 'blockquote') return literal();
    return create(
      'blockquote',
      node.children.map((child) => blockOf(child, 1)),
    );
  }

  function itemOf({ checked, children }: ListItem, depth: number): WikiNode {
    const [first] = children;
    const isText = first?.type === 'paragraph';
    const box = typeof checked === 'boolean' ? `[${checked ? 'x' : ' '}] ` : '';
    const runs = isText ? [{ text: box, marks: [] }, ...runsOf(first.children)] : [];
    return create('listItem', [
      create('paragraph', isText ? inline(runs) : [schema.text(GAP)]),
      ...children.slice(isText ? 1 : 0).map((child) => blockOf(child, depth)),
    ]);
  }

  function tableOf({ children }: Table): WikiNode {
    const rows = children.map((row, index) =>
      row.children.map((cell) => {
        const runs = runsOf(cell.children).map((run) => ({
          ...run,
          text: run.text.replaceAll('|', BAR),
        }));
        return create(index === 0 ? 'tableHeader' : 'tableCell', [
          create('paragraph', inline(runs)),
        ]);
      }),
    );
    return create(
      'table',
      rows.map((cells) => create('tableRow', cells)),
    );
  }

  return create(
    'doc',
    parser.parse(markdown).children.map((node) => blockOf(node, 0)),
  );
}

interface Run {
  readonly text: string;
  readonly marks: readonly Mark[];
}

const oneLine = (runs: readonly Run[]) =>
  runs.map((run) => ({ ...run, text: run.text.replaceAll('\n', ' ') }));

/** Unchecked, since the encoder takes more than Jira's editor does. */
function create(name: string, content: readonly WikiNode[], attrs?: object): WikiNode {
  const type = schema.nodes[name];
  if (!type) throw new Error(`Jira's documents have no ${name}.`);
  return type.create({ ...attrs }, content);
}

function inline(all: readonly Run[]): WikiNode[] {
  const runs = all.filter(({ text }) => text !== '');
  const lastMark = runs.findLastIndex(({ text }) => text.includes('!'));
  return runs.flatMap(({ text, marks }, index) => {
    // Jira sees no markup next to a letter, a digit or anything beyond ASCII.
    const touches = (other: Run | undefined, at: number) =>
      marks.some(({ type }) => type.name !== 'link') &&
      other?.marks.length === 0 &&
      /[a-z\d]|\P{ASCII}/iu.test(other.text.at(at) ?? '');
    const isCode = marks.some(({ type }) => type.name === 'code');
    // Jira would take what lies between two marks for the name of an image.
    const spaced = text.replace(index < lastMark ? /<!/g : /<!(?=.*!)/g, `<! ${GAP}`);
    const lines = spaced.split(/[ \t]*\n\s*/).flatMap((line, number) => {
      const shown = isCode ? line.trim() : line;
      return [
        ...(number > 0 ? [create('hardBreak', [])] : []),
        ...(shown === '' ? [] : [schema.text(protect(shown), marks)]),
      ];
    });
    return [
      ...(touches(runs[index - 1], -1) ? [schema.text(GAP + SPACE)] : []),
      ...lines,
      ...(touches(runs[index + 1], 0) ? [schema.text(SPACE + GAP)] : []),
    ];
  });
}

/** What could start or end markup, a list, a dash or an emoticon. The ends of a comment cannot. */
const SPECIAL = new RegExp(
  [
    String.raw`[[\]{}|*^~\ue000]`,
    String.raw`(?<![\p{L}\p{N}])[_+]|[_+](?![\p{L}\p{N}])`,
    String.raw`(?<![\p{L}\p{N}]|<!|<!-)-(?!-?>)(?=\S|$)|(?<=^\s*)[-#]`,
    String.raw`(?<!<)!(?=\S)|\?(?=\?)`,
    String.raw`\((?=(?:[ynix/!?]|on|off|flag|flagoff|[-+]|\*[rgby]?)\))|(?<=[:;]-?)[()]`,
  ].join('|'),
  'gu',
);

/** The encoder escapes little, and would escape some of ours again, so they are hidden from it. */
const protect = (text: string) =>
  text
    .replace(/\\(?![\p{L}\p{N} ])/gu, `\\${GAP}`)
    .replace(
      /(?<=^\s*(?:h[1-6]|bq))(?=\.)|(?<=\{)(?=(?:code|noformat|quote|panel|color|anchor)\b)|(?<=:)(?=[PpD](?![\p{L}\p{N}]))/gu,
      GAP,
    )
    .replace(SPECIAL, (character) => `\ue000${character.charCodeAt(0)};`);

export const withEscapes = (encoded: string): string =>
  encoded.replace(/\ue000(\d+);/g, (_, code: string) =>
    code === '57344' ? '\ue000' : `\\${String.fromCharCode(Number(code))}`,
  );
