import { lineAround } from '../../base/text';
import type { Slot, Spec } from '../../specs/project';
import type { SourceFile } from '../../workspace/source-file';
import { REQUIREMENT_WORD } from './requirements';

const IN_LIST = new RegExp(
  String.raw`(?:${REQUIREMENT_WORD}[_*]{0,3} ?[:：]|(?:Validates[_*:： ]{1,6}|[(（])${REQUIREMENT_WORD} )[_* ]{0,6}(?:\d[\d.]{0,12} ?[,，、;–〜-] ?){0,60}(\d[\d.]{0,12})?$`,
  'iu',
);

/** After `_Requirements:` and its like, in the tasks and the design. */
export function findSlot(spec: Spec, file: SourceFile, offset: number): Slot | undefined {
  const from = Math.max(lineAround(file.text, offset).start, offset - 500);
  const match = file === spec.body ? null : IN_LIST.exec(file.text.slice(from, offset));
  if (!match) return undefined;
  const [rest = ''] = /^(?:\.?\d)*/.exec(file.text.slice(offset, offset + 14)) ?? [];
  return { spec, span: { start: offset - (match[1]?.length ?? 0), end: offset + rest.length } };
}
