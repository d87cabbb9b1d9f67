import { editBetween } from '../../base/edits';
import { once } from '../../base/memo';
import { excerpt } from '../../base/prose';
import { splitSourceTag } from '../criteria/criterion';
import { UNSPACED_SCRIPTS, wordingOf } from '../similarity';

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

export const wordsIn = (text: string): string =>
  wordingOf(splitSourceTag(text.trim()).text.replace(MARKUP, ' ')).match(WORD())?.join(' ') ?? '';

const SHOWN = 160;

/** Both texts for a message. Long ones are cut so that their first difference is shown. */
export function aroundDifference(before: string, after: string): [string, string] {
  const { start } = editBetween(before, after);
  const isLate = start > SHOWN / 2 && Math.max(before.length, after.length) > SHOWN;
  const lead = before.slice(start - SHOWN / 4, start).replace(/^\S* |^[\udc00-\udfff]/, '');
  const cut = (text: string) => excerpt(isLate ? `…${lead}${text.slice(start)}` : text, SHOWN);
  return [cut(before), cut(after)];
}
