import { lineAround } from '../../base/text';
import type { Slot, Spec } from '../../specs/project';
import type { SourceFile } from '../../workspace/source-file';

const BEGUN = /(?<![\w-])(?:(?:N?FR|SC)(?:-[\w-]{0,12})?|US\d{0,3})$/;
const EMPTY_TAG = /\bT\d[\w.-]{0,20}(?:\*\*)? (?:\[P\] ?)?\[(?:US\d{1,3}, ?){0,20}$/;
const NEW_DEFINITION = /^\s*[-*+]\s+\**$/;

/** In an id that has been begun, and in the tag after a task's id. */
export function findSlot(spec: Spec, file: SourceFile, offset: number): Slot | undefined {
  const from = Math.max(lineAround(file.text, offset).start, offset - 200);
  const before = file.text.slice(from, offset);
  const begun = BEGUN.exec(before);
  if (!begun && !EMPTY_TAG.test(before)) return undefined;
  if (file === spec.body && NEW_DEFINITION.test(before.slice(0, begun?.index))) return undefined;
  const [rest = ''] =
    /^[A-Za-z\d]*(?:-\d+[a-z]?)*/.exec(file.text.slice(offset, offset + 20)) ?? [];
  const span = { start: offset - (begun?.[0].length ?? 0), end: offset + rest.length };
  return { spec, span, groupsOnly: !begun };
}
