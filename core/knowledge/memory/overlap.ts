import { wordsOf } from '../../specs/similarity';
import type { MemoryEntry } from './memory';

export interface Likeness {
  readonly title: string;
  readonly tags?: readonly string[] | undefined;
  readonly module?: string | undefined;
}

export interface Overlap {
  readonly level: 'low' | 'moderate' | 'high';
  /** Best first. */
  readonly matches: readonly { readonly entry: MemoryEntry; readonly score: number }[];
}

/**
 * The entries of one category that a new one may repeat. As in flowctl, the category is one point,
 * and half of the title's words, a tag and the module are one each.
 */
export function findOverlapping(entries: readonly MemoryEntry[], added: Likeness): Overlap {
  const words = wordsOf(added.title);
  const matches = entries
    .map((entry) => {
      const others = wordsOf(entry.title);
      const shared = [...words].filter((word) => others.has(word)).length;
      const signs = [
        shared > 0 && 2 * shared >= Math.min(words.size, others.size),
        sharesAny(entry.tags, added.tags ?? []),
        sharesAny(entry.modules, added.module ? [added.module] : []),
      ];
      return { entry, score: 1 + signs.filter(Boolean).length };
    })
    .filter(({ score }) => score > 1)
    .sort((a, b) => b.score - a.score);
  const best = matches[0]?.score ?? 0;
  return { level: best > 2 ? 'high' : best === 2 ? 'moderate' : 'low', matches };
}

export const sharesAny = (these: readonly string[], those: readonly string[]): boolean =>
  these.some((one) => those.some((other) => one.toLowerCase() === other.toLowerCase()));
