import {
  findNodeAtLocation,
  parseTree,
  printParseErrorCode,
  visit,
  type JSONPath,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import type * as z from 'zod';
import { isRecord } from '../base/collections';
import { insert, replace, type TextEdit } from '../base/edits';
import { lineAround, slice, spanAt, type Span } from '../base/text';
import { findJsonExcess } from './json-limits';

export interface JsonProblem {
  readonly span: Span;
  readonly message: string;
}

export interface JsonRecord<T> {
  /** Everything in the file, unknown keys included. Absent unless the file is a JSON object. */
  readonly raw?: Readonly<Record<string, unknown>>;
  /** The checked fields, less any that are wrong. Never write this back: it drops unknown keys. */
  readonly value?: T;
  readonly problems: readonly JsonProblem[];
}

/** Positions are worked out only for a file that has a problem. */
export function parseJsonRecord<T>(text: string, schema: z.ZodType<T>): JsonRecord<T> {
  const excess = findJsonExcess(text);
  if (excess) return { problems: [{ span: spanAt(0, 1), message: excess }] };
  let raw: unknown;
  try {
    raw = JSON.parse(text);
  } catch {
    return { problems: [syntaxProblem(text)] };
  }
  if (!isRecord(raw))
    return { problems: [{ span: firstLine(text), message: 'Expected a JSON object' }] };

  const checked = schema.safeParse(raw, { jitless: true });
  if (checked.success)
    return text.length > LONG
      ? new LongRecord(text, checked.data)
      : { raw, value: checked.data, problems: [] };

  const tree = findTree(text);
  const problems = checked.error.issues.slice(0, 20).map((issue) => {
    const path = issue.path.filter((key) => typeof key !== 'symbol');
    const unknownKey = issue.code === 'unrecognized_keys' ? issue.keys[0] : undefined;
    const node = tree && findNodeAtLocation(tree, path);
    const name = `"${path.join('.')}"`;
    if (unknownKey !== undefined)
      return {
        span: locateKey(text, [...path, unknownKey], tree),
        message: `"${unknownKey}" is not a known key`,
      };
    const detail = issue.message.replace(/^Invalid (?:input|option): /, '');
    return {
      span: spanOf(node) ?? firstLine(text),
      message: node ? `${name} is wrong: ${detail}` : `${name} is missing`,
    };
  });
  const wrong = new Set(
    checked.error.issues.flatMap((issue) =>
      issue.code === 'unrecognized_keys' && issue.path.length === 0
        ? issue.keys
        : issue.path.slice(0, 1),
    ),
  );
  const rest = Object.fromEntries(Object.entries(raw).filter(([key]) => !wrong.has(key)));
  return { raw, value: schema.safeParse(rest).data, problems };
}

const LONG = 4000;

/** Most of a long sidecar is review attempts, which few callers want and all would keep in memory. */
class LongRecord<T> implements JsonRecord<T> {
  readonly problems = [];
  private parsed: Record<string, unknown> | undefined;

  constructor(
    private readonly text: string,
    readonly value: T,
  ) {}

  get raw(): Record<string, unknown> {
    return (this.parsed ??= JSON.parse(this.text) as Record<string, unknown>);
  }
}

function syntaxProblem(text: string): JsonProblem {
  if (text.trim() === '') return { span: spanAt(0, 0), message: 'The file is empty' };
  const error = findFirstError(text);
  if (!error) return { span: firstLine(text), message: 'This is not valid JSON' };
  const last = text.trimEnd().length;
  if (error.offset >= last)
    return { span: spanAt(last - 1, 1), message: 'The JSON ends unexpectedly' };
  const cause = printParseErrorCode(error.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  return { span: spanAt(error.offset, error.length), message: `This is not valid JSON (${cause})` };
}

function findFirstError(text: string): ParseError | undefined {
  let first: ParseError | undefined;
  const onError = (error: ParseError['error'], offset: number, length: number) => {
    first ??= { error, offset, length };
  };
  withinStack(() => void visit(text, { onError }, STRICT));
  return first;
}

export const findTree = (text: string): Node | undefined =>
  findJsonExcess(text) ? undefined : withinStack(() => parseTree(text, [], STRICT));

/** For `derive`, where many places in one file are looked up. */
export const treeOf = ({ text }: { readonly text: string }): Node | undefined => findTree(text);

const STRICT = { disallowComments: true };

/** The parser recurses, and in broken JSON it may go deeper than the brackets say. */
function withinStack<T>(parse: () => T): T | undefined {
  try {
    return parse();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

const spanOf = (node: Node | undefined) => node && spanAt(node.offset, node.length);

const firstLine = (text: string) => lineAround(text, text.length - text.trimStart().length);

const findNode = (tree: Node | undefined, path: JSONPath) => tree && findNodeAtLocation(tree, path);

/** The value at `path`, without its quotes if it is a string; else the file's first line. */
export function locateValue(text: string, path: JSONPath, tree = findTree(text)): Span {
  const node = findNode(tree, path);
  return node?.type === 'string'
    ? spanAt(node.offset + 1, node.length - 2)
    : (spanOf(node) ?? firstLine(text));
}

export function locateKey(text: string, path: JSONPath, tree = findTree(text)): Span {
  return spanOf(findNode(tree, path)?.parent?.children?.[0]) ?? firstLine(text);
}

/** Removes one element of the array at `path`, and touches nothing else. */
export function removeElement(
  text: string,
  path: JSONPath,
  index: number,
  tree = findTree(text),
): TextEdit[] {
  const array = findNode(tree, path);
  const [previous, element, next] = [-1, 0, 1].map((step) =>
    spanOf(array?.children?.[index + step]),
  );
  if (!array || !element) return [];
  if (next) return [replace({ start: element.start, end: next.start }, '')];
  if (previous) return [replace({ start: previous.end, end: element.end }, '')];
  return [replace(spanAt(array.offset, array.length), '[]')];
}

/** Appends a string to the array at `key`, which may be null or absent, in the file's layout. */
export function appendElement(
  text: string,
  key: string,
  element: string,
  tree = findTree(text),
): TextEdit[] {
  const quoted = JSON.stringify(element);
  const array = findNode(tree, [key]);
  const last = spanOf(array?.children?.at(-1));
  if (last) {
    const before = slice(text, { start: lineAround(text, last.start).start, end: last.start });
    return [insert(last.end, before.trim() === '' ? `,\n${before}${quoted}` : `, ${quoted}`)];
  }
  const list = `[\n    ${quoted}\n  ]`;
  if (array) return [replace(spanAt(array.offset, array.length), list)];
  return [insert(text.indexOf('{') + 1, `\n  ${JSON.stringify(key)}: ${list},`)];
}
