import { slice, type Span } from '../../base/text';
import { within } from '../../formats/sections';
import { withoutComments } from '../../specs/criteria/criterion-label';
import type { Spec } from '../../specs/project';
import { isPlaceholder } from '../../specs/task-body';

export interface Decision {
  readonly spec: string;
  readonly text: string;
  readonly file: string;
  /** From 1. */
  readonly line: number;
}

const HEADING =
  /^(?:decision (?:context|log|records?)|(?:[a-z]+ ){0,2}decisions(?: made)?|alternatives considered)(?: \(|$)/;

/** Each bullet, paragraph or table row under a spec's decisions. Those that name one of `words` come first. */
export function decisionsOf({ id, body }: Spec, words: readonly string[]): Decision[] {
  if (!body) return [];
  const sections = body.sections.filter(({ name }) => HEADING.test(name));
  const entries = new Set<Span>();
  for (const block of sections.flatMap((section) => within(body.outline.blocks, section))) {
    let { item } = block;
    while (item?.parent) item = item.parent;
    if (block.kind === 'paragraph' || block.kind === 'table-row') entries.add(item ?? block);
  }
  const named = ({ text }: Decision) =>
    Number(text.split(/[^\w.-]+/).some((word) => words.includes(word.replace(/\.$/, ''))));
  return [...entries]
    .map((span) => ({
      spec: id,
      text: withoutComments(slice(body.text, span))
        .replace(/^\s*(?:[-*+]|\d+[.)])\s/, '')
        .replace(/\s+/g, ' ')
        .trim(),
      file: body.path,
      line: body.lines.positionAt(span.start).line + 1,
    }))
    .filter(({ text }) => !isPlaceholder(text))
    .sort((a, b) => named(b) - named(a));
}
