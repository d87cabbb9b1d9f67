import path from 'node:path';
import { Refusal } from '../../base/errors';
import { listed, quote } from '../../base/prose';
import { wordsOf } from '../../specs/similarity';
import type { MemoryEntry } from './memory';

/** By its id or its file name, with or without the date. */
export function requireEntry(all: readonly MemoryEntry[], id: string): MemoryEntry {
  const typed = id.replace(/\.md$/, '');
  const names = (entry: MemoryEntry) =>
    [entry.id, path.posix.basename(entry.id)].flatMap((name) => [
      name,
      name.replace(/-\d{4}-\d\d-\d\d$/, ''),
    ]);
  const [entry, ...others] = all.filter((each) => names(each).includes(typed));
  if (!entry)
    throw new Refusal(
      'memory-unknown',
      `No memory entry is named ${quote(id)}.`,
      'See "specrill memory list".',
    );
  if (others.length > 0)
    throw new Refusal(
      'id-ambiguous',
      `${typed} is ambiguous: it matches ${listed([entry, ...others].map((each) => each.id))}.`,
      'Use the full id.',
    );
  return entry;
}

/** Best first: a word counts more in the title or tags than in the text. */
export function searchMemory(entries: readonly MemoryEntry[], query: string) {
  const words = [...wordsOf(query)];
  const hits = (text: string) =>
    words.filter((word) => text.normalize('NFKC').toLowerCase().includes(word)).length;
  return entries
    .map((entry) => ({
      entry,
      score:
        5 * hits(entry.title) +
        3 * hits(entry.tags.join(' ')) +
        hits(`${Object.values(entry.fields).join(' ')} ${entry.body}`),
    }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
}
