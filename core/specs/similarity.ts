import { once } from '../base/memo';

export type Words = ReadonlySet<string>;

const STOP_WORDS = new Set(
  'a an the and or of to in on for with is are be as at by it its that this from no not when'.split(
    ' ',
  ),
);

/** Every criterion may be compared with every other, so a comparison must stay short. */
const MAX_CHARACTERS = 5000;

const NOISE =
  /<!--[^<>]*-->|\[(?:user|paraphrase|inferred|strategy:[^\]]{0,200})\]|\bR\d+[a-z]?\b/g;
export const UNSPACED_SCRIPTS = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー`;
const unspaced = once(() => new RegExp(`([${UNSPACED_SCRIPTS}]+)`, 'u'));

/** The words that carry a criterion's meaning. In scripts without spaces, each pair of characters. */
export function wordsOf(text: string): Words {
  const plain = text.slice(0, MAX_CHARACTERS).replace(NOISE, ' ').normalize('NFKC').toLowerCase();
  // Patterns over Unicode properties take milliseconds to compile, and most text needs none.
  if (!/[^ -~\s\u2010-\u2027\u2190-\u22ff]/.test(plain))
    return new Set(plain.match(/[a-z\d]+/g)?.filter((word) => !STOP_WORDS.has(word)));
  const words = new Set<string>();
  for (const run of plain.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []) {
    run.split(unspaced()).forEach((part, index) => {
      if (index % 2 === 1) for (const pair of pairsOf(part)) words.add(pair);
      else if (part !== '' && !STOP_WORDS.has(part)) words.add(part);
    });
  }
  return words;
}

function pairsOf(run: string): string[] {
  const characters = Array.from(run);
  return characters.length < 2
    ? characters
    : characters.slice(1).map((second, index) => `${characters[index] ?? ''}${second}`);
}

/** Dice's coefficient: 1 for the same words, 0 for none in common. */
export function similarity(a: Words, b: Words): number {
  if (a.size === 0 && b.size === 0) return 1;
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return (2 * shared) / (a.size + b.size);
}

/** Equal for two texts that differ only in markup, spacing, letter case and the R-IDs that they cite. */
export const wordingOf = (text: string): string =>
  text
    .replace(NOISE, ' ')
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[*_~`]|[.。]\s*$/g, '')
    .replace(/\s+/g, ' ')
    .trim();
