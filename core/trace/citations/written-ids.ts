import { spanAt, type Span } from '../../base/text';
import type { Criterion } from '../../specs/criteria/criterion';
import type { Spec } from '../../specs/project';

// Ids such as `1.2` and `FR-001` as code writes them, in words and in identifiers.

export interface WrittenId extends Span {
  readonly id: string;
  /** The start of the range that it ends. */
  readonly from?: string | undefined;
}

/** The word that says a number is a criterion's. */
export const LABEL = String.raw`(?:Requirements?|Reqs?\.?|Requisitos?|需求|要件)`;
export const PREFIX = '(?:N?FR|SC)';

const IN_WORDS = new RegExp(
  String.raw`(?:${PREFIX}-\d{1,4}(?:-\d{3})?[a-z]?|\d{1,3}(?:\.\d{1,3}){1,2})(?![A-Za-z\d%]|\.[\dx*])`,
  'y',
);
const JOINT = new RegExp(
  String.raw`(?: ?\([^()\n]{0,80}\))? ?(?:(?<range>[-–—~〜…]|\.\.|to\b|through\b)|[,，、/&+](?: and\b)?|and\b) ?(?:${LABEL} ?)?`,
  'y',
);
const IN_IDENTIFIER = new RegExp(
  String.raw`(?:(?<prefix>${PREFIX})_?(?<number>\d{1,4})|(?<dotted>\d{1,3}(?:_\d{1,3}){1,2}))(?!\d|_\d)`,
  'iy',
);

/** The list of ids that starts at `start`, if one does. */
export function readIds(text: string, start: number): WrittenId[] {
  const list: WrittenId[] = [];
  let [at, isRange] = [start, false];
  for (let id; (id = matchAt(IN_WORDS, text, at)?.[0]);) {
    list.push({ ...spanAt(at, id.length), id, from: isRange ? list.at(-1)?.id : undefined });
    const joint = matchAt(JOINT, text, at + id.length);
    if (!joint) break;
    at += id.length + joint[0].length;
    isRange = joint.groups?.range !== undefined;
  }
  const match = list.length === 0 && matchAt(IN_IDENTIFIER, text, start);
  if (!match) return list;
  const { prefix = '', number = '', dotted } = match.groups ?? {};
  const after = text.slice(start + match[0].length, start + match[0].length + 2);
  if (/^[a-z][a-z\d]/.test(after)) return [];
  const letter = /^[a-z]/.exec(after)?.[0] ?? '';
  const id = (dotted?.replaceAll('_', '.') ?? `${prefix.toUpperCase()}-${number}`) + letter;
  return [{ ...spanAt(start, match[0].length + letter.length), id }];
}

/** One criterion, or those after the start of the range that the id ends. */
export function criteriaWritten({ criteria }: Spec, { id, from }: WrittenId): Criterion[] {
  const { all, byId } = criteria;
  const [first, last] = [byId.get(from ?? ''), byId.get(id)];
  if (!last) return [];
  return [...(first ? all.slice(all.indexOf(first) + 1, all.indexOf(last)) : []), last];
}

export function matchAt(sticky: RegExp, text: string, offset: number): RegExpExecArray | null {
  sticky.lastIndex = offset;
  return sticky.exec(text);
}
