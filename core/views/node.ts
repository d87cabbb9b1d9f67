import type { Span } from '../base/text';
import type { SourceFile } from '../workspace/source-file';
import type { Appearance } from './row';

/** A row of a view. Its children are worked out only when someone opens it. */
export interface Node extends Appearance {
  /** Stable, and unique among its siblings. */
  readonly key: string;
  readonly children?: () => readonly Node[];
  readonly expanded?: boolean;
  /** A heading has the keys of its children. It is no part of their paths, which so outlast a move to another heading. */
  readonly members?: readonly string[];
  /** What a click opens. `path` is relative to the root, and `line` starts at 1. */
  readonly place?:
    | { readonly file: SourceFile; readonly span: Span }
    | { readonly path: string; readonly line: number };
}

/** The nodes at a path of keys. None if a row on the way is gone. */
export const nodesAt = (top: readonly Node[], path: readonly string[]): readonly Node[] =>
  path.reduce((nodes, key) => nodeIn(nodes, key)?.children?.() ?? [], top);

export function nodeIn(nodes: readonly Node[], key: string): Node | undefined {
  const found = nodes.find((node) => node.key === key || node.members?.includes(key));
  return found && found.key !== key ? nodeIn(found.children?.() ?? [], key) : found;
}

export const facts = (...parts: (string | false | null | undefined)[]): string =>
  parts.filter(Boolean).join(' · ');

/** The top of a spec's or task's body, which need not be read to be opened. */
export function topOf({
  body,
  sidecar,
}: {
  body?: SourceFile;
  sidecar?: SourceFile;
}): Node['place'] {
  const file = body ?? sidecar;
  return file && { path: file.path, line: 1 };
}
