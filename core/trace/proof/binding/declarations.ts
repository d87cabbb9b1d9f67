import { Lines, type Span } from '../../../base/text';

// Where a source file declares its tests. It goes by indentation, so that it needs no parser for
// each language.

export interface Declaration {
  /** A function's name, or a title as written, placeholders included. */
  readonly title: string;
  readonly kind: 'suite' | 'test';
  /** From 1. */
  readonly line: number;
  /** From the comments and decorators above it to the end of its body. */
  readonly span: Span;
  readonly parent: Declaration | undefined;
}

export interface TestSource {
  /** In order, so a parent comes before its children. */
  readonly declarations: readonly Declaration[];
  /** Docstrings included. */
  readonly comments: readonly Span[];
}

const QUOTED = String.raw`"(?:[^"\\\n]|\\.){0,2000}"|'(?:[^'\\\n]|\\.){0,2000}'`;
const TEMPLATE = String.raw`\x60(?:[^\x60\\]|\\[^]){0,20000}\x60`;
const LITERAL = new RegExp(
  [
    String.raw`(?<comment>"""[^]{0,20000}?"""|'''[^]{0,20000}?'''|(?<![\w*])\/\*[^]{0,20000}?\*\/|\/\/.*|(?<!\S)#(?![[\w]).*|(?<=^[ \t]{0,40})#(?!\[|\w+\s*[=(;]).*)`,
    QUOTED,
    TEMPLATE,
    String.raw`(?<=[(,=:] ?)\/(?:[^/\\\n]|\\.){1,200}\/`,
  ].join('|'),
  'gm',
);

const SUITE = /^[fx]?(?:describe|context|suite)$|\.describe\b|^(?:Describe|Context)$/;
const CALL =
  /^(?:(?:await|void|return) )?(?<callee>(?:[\w$]+\.)?(?:[fx]?(?:describe|context|suite|it|test)|specify|scenario|Run|Describe|Context|It|TEST_CASE))(?<modifiers>(?:\.\w+)*)(?=[\s(<`])/;
/** As in `for (const n of cases) it(…)` and `cases.forEach((n) => it(…))`. */
const LOOP = /^for\b.{0,200}?\) (?=[\w$.]+\()|^.{0,200}?\.forEach\(.{0,80}?=> (?=[\w$.]+\()/;
const NAMED =
  /^(?:(?:async|export|pub|public|private|internal|static|final|override|suspend) )*(?:(?<group>class|mod)|def|func(?: \([^()]*\))?|fn|fun|function|void|Task) +(?:(?<name>[\p{L}\p{N}_$]+)|`(?<spaced>[^`]+)`)/u;
const TITLE = new RegExp(
  String.raw`\s*\(?\s*(?:fmt\.Sprintf\()?(${QUOTED}|${TEMPLATE})(\s*\+)?`,
  'y',
);

interface Line {
  readonly start: number;
  readonly end: number;
  readonly indent: number;
  /** Without its indentation, and with literals and comments blanked. */
  readonly code: string;
  readonly kind: 'blank' | 'comment' | 'inside' | 'code';
}

export function parseTestSource(text: string): TestSource {
  const comments: Span[] = [];
  const masked = text.replace(LITERAL, (literal, comment: string | undefined, start: number) => {
    if (comment) comments.push({ start, end: start + literal.length });
    // A line break inside is kept, and what follows it is marked as inside.
    return (comment ? '\x01' : literal.charAt(0)) + literal.slice(1).replace(/[^\n]/g, '\x02');
  });
  const lines = linesOf(masked);
  const positions = new Lines(text);
  const declarations: Declaration[] = [];
  for (const [index, line] of lines.entries()) {
    if (line.kind !== 'code') continue;
    let parent = declarations.at(-1);
    while (parent && parent.span.end <= line.start) parent = parent.parent;
    const found = findCall(text, masked, line) ?? findNamed(text, line, parent);
    if (!found) continue;
    const span = { start: headOf(lines, index).start, end: lastOf(lines, index).end };
    declarations.push({ ...found, line: positions.positionAt(line.start).line + 1, span, parent });
  }
  return { declarations, comments };
}

function linesOf(masked: string): Line[] {
  let start = 0;
  return masked.split('\n').map((whole) => {
    const code = whole.trim();
    const line = { start, end: start + whole.length, indent: whole.search(/\S|$/), code };
    start = line.end + 1;
    const first = code.charAt(0);
    const kind = { '': 'blank', '\x01': 'comment', '\x02': 'inside' } as const;
    return { ...line, kind: first in kind ? kind[first as keyof typeof kind] : 'code' };
  });
}

function findCall(text: string, masked: string, { start, indent, code }: Line) {
  const lead = CALL.test(code) ? 0 : (LOOP.exec(code)?.[0].length ?? 0);
  const call = CALL.exec(code.slice(lead));
  if (!call) return undefined;
  const { callee = '', modifiers = '' } = call.groups ?? {};
  if (/\.(?:before|after|step|use|extend|configure)/.test(modifiers)) return undefined;
  const after = start + indent + lead + call[0].length;
  const hasTable = /\.(?:each|for|skipIf|runIf|if)$/.test(modifiers);
  TITLE.lastIndex = hasTable ? endOfArguments(masked, after) : after;
  const [, written, isJoined] = TITLE.exec(text) ?? [];
  if (!written) return undefined;
  const title = written.slice(1, -1).replace(/\\(.)/g, '$1') + (isJoined ? '%s' : '');
  const isSuite = SUITE.test(callee) || modifiers.includes('.describe');
  return { title, kind: isSuite ? 'suite' : 'test' } as const;
}

/** After the table of `each(…)`, which may also be a template. */
function endOfArguments(masked: string, from: number): number {
  const template = /^`[^\x20-\x7e]*/.exec(masked.slice(from, from + 20_000));
  if (template) return from + template[0].length;
  let depth = 0;
  for (let at = from; at < Math.min(masked.length, from + 100_000); at++) {
    if (masked[at] === '(') depth++;
    else if (masked[at] === ')' && --depth === 0) return at + 1;
  }
  return from;
}

/** A function inside a test is its helper, and one in JavaScript is never a test. */
function findNamed(text: string, { start, end }: Line, parent: Declaration | undefined) {
  if (parent?.kind === 'test') return undefined;
  const written = text.slice(start, Math.min(end, start + 500)).trim();
  const { group, name, spaced } = NAMED.exec(written)?.groups ?? {};
  const title = name ?? spaced;
  const isHelper = /^(?:export )?(?:async )?function /.test(written) && !title?.startsWith('test');
  return title && !isHelper ? ({ title, kind: group ? 'suite' : 'test' } as const) : undefined;
}

const continues = ({ kind, indent, code }: Line, opener: Line) =>
  kind === 'blank' ||
  kind === 'inside' ||
  indent > opener.indent ||
  (indent === opener.indent && /^(?:[)\]}{]|end\b)/.test(code));

function lastOf(lines: readonly Line[], index: number): Line {
  const opener = lines[index] as Line;
  let last = opener;
  for (let at = index + 1, line; (line = lines[at]) && continues(line, opener); at++)
    if (line.kind !== 'blank') last = line;
  return last;
}

/** The first of the comments and decorators directly above. A blank line ends them. */
function headOf(lines: readonly Line[], index: number): Line {
  const own = lines[index] as Line;
  let head = own;
  for (let at = index - 1, line; (line = lines[at]); at--) {
    if (line.kind === 'blank' && lines[at + 1] === head) break;
    if (continues(line, own)) continue;
    const isDocstring = line.kind === 'comment' && lines[at - 1]?.code.endsWith(':') === true;
    const isHead = line.kind === 'comment' ? !isDocstring : /^(?:@|#\[|\[[A-Z])/.test(line.code);
    if (!isHead || line.indent !== own.indent) break;
    head = line;
  }
  return head;
}
