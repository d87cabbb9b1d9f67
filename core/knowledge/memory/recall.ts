import { wordsOf } from '../../specs/similarity';
import type { MemoryEntry } from './memory';
import { normalise } from '../phrases';

/** What a piece of work is about. */
export interface Work {
  readonly title: string;
  /** Files, folders or globs, from the root. */
  readonly paths: readonly string[];
}

/** A glob stands for the folder above its first wildcard. */
const fixedPart = (written: string) =>
  written
    .trim()
    .replace(/^\.\/|:\d[\d-]*$/g, '')
    .replace(/(?:^|\/)[^/]*[*?{].*|\/$/s, '');

/** The first of `paths` that `named` is, holds or lies in. A top-level folder is too broad to mean anything. */
export function findOverlap(named: string, paths: readonly string[]): string | undefined {
  const one = fixedPart(named);
  const holds = (folder: string, file: string) =>
    folder.includes('/') && file.startsWith(`${folder}/`);
  return paths.find((written) => {
    const other = fixedPart(written);
    return one === other ? /[./]/.test(one) : holds(one, other) || holds(other, one);
  });
}

export interface Recalled {
  readonly entry: MemoryEntry;
  readonly reason: string;
}

const MAX_RECALLED = 5;

/** The active entries on the same code, or with two tags or three title words in the work's title. Best first. */
export function recall(entries: readonly MemoryEntry[], { title, paths }: Work): Recalled[] {
  const words = wordsOf(title);
  const spaced = ` ${normalise(title.replace(/[,:;()]/g, ' '))} `;
  return entries
    .flatMap((entry) => {
      const file = entry.modules.map((module) => findOverlap(module, paths)).find(Boolean);
      const tags = entry.tags.filter((tag) => spaced.includes(` ${normalise(tag)} `));
      const shared =
        words.size > 0
          ? [...wordsOf(entry.title)].filter((word) => word.length > 1 && words.has(word))
          : [];
      const score = (file ? 6 : 0) + 3 * tags.length + 2 * shared.length;
      if (score < 5 || entry.status !== 'active') return [];
      const reason = file
        ? `it is about ${file}`
        : `it shares ${[...new Set([...tags, ...shared])].join(', ')}`;
      return { entry, reason, score };
    })
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_RECALLED);
}
