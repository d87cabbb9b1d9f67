import { once } from '../../base/memo';
import { splitSourceTag } from '../../specs/criteria/criterion';
import type { Spec } from '../../specs/project';
import { UNSPACED_SCRIPTS, wordingOf } from '../../specs/similarity';

export interface ChangedCriterion {
  readonly id: string;
  readonly before: string;
  /** Absent if the spec no longer has it. */
  readonly after: string | undefined;
}

/**
 * The criteria whose words differ from `baseline`, the texts by R-ID that a task was done against.
 * One that was renumbered has not changed, and one that was retired asks for nothing.
 */
export function changedCriteria(
  { criteria }: Spec,
  baseline: Readonly<Record<string, string>>,
): ChangedCriterion[] {
  return Object.entries(baseline).flatMap(([id, before]) => {
    const now = criteria.byId.get(id);
    if (now?.text === before || now?.retired) return [];
    const isKept = criteria.all.some(({ text }) => haveSameWords(text, before));
    return isKept ? [] : [{ id, before, after: now?.text }];
  });
}

/** Markup, wrapping, letter case and source tags are not words. Numbers and signs such as `<` are. */
export const haveSameWords = (a: string, b: string): boolean => wordsIn(a) === wordsIn(b);

const MARKUP =
  /<!--[^<>]*-->|<\/?(?:b|i|u|em|strong|code|kbd|br|sub|sup|mark) ?\/?>|\]\([^()\s]*\)|\[[ x]\]|(?<=^|\s)[-+](?=\s+\D)/gi;

/** A script without spaces may be wrapped anywhere, so each of its characters counts by itself. */
const WORD = once(
  () =>
    new RegExp(
      String.raw`[${UNSPACED_SCRIPTS}]|(?<![\p{L}\p{N}])[-.](?=\d)|\d+(?:[.,]\d+)*|(?:(?![${UNSPACED_SCRIPTS}])[\p{L}\p{M}\p{N}])+|[\p{S}%/]|!(?==)`,
      'gu',
    ),
);

const wordsIn = (text: string) =>
  wordingOf(splitSourceTag(text.trim()).text.replace(MARKUP, ' ')).match(WORD())?.join(' ') ?? '';
