import path from 'node:path';
import { compareText } from '../../base/collections';
import { Refusal } from '../../base/errors';
import { excerpt, listed, quote } from '../../base/prose';
import { wordsOf } from '../../specs/similarity';
import { isFlatFile, notesOf } from './flat-files';
import type { MemoryEntry } from './memory';

const DATE = /-\d{4}-\d\d-\d\d$/;

/** By its id or its file name, with or without the date. A name that several share is refused. */
export const requireEntry = (all: readonly MemoryEntry[], id: string): MemoryEntry =>
  requireOne(entriesNamed(all, id), id);

/** As `requireEntry`, but a name without a date means the newest entry that has it. */
export function requireNewestEntry(all: readonly MemoryEntry[], id: string): MemoryEntry {
  const dateOf = (entry: MemoryEntry) => DATE.exec(entry.id)?.[0] ?? '';
  const named = entriesNamed(all, id);
  const newest = named.map(dateOf).sort(compareText).at(-1);
  return requireOne(
    named.filter((entry) => dateOf(entry) === newest),
    id,
  );
}

function entriesNamed(all: readonly MemoryEntry[], id: string): MemoryEntry[] {
  const typed = id.replace(/\.md(?=#\d+$|$)/, '');
  const names = (entry: MemoryEntry) =>
    [entry.id, isFlatFile(entry) ? `legacy/${entry.id}` : path.posix.basename(entry.id)].flatMap(
      (name) => [name, name.replace(DATE, '')],
    );
  return [...all, ...all.filter(isFlatFile).flatMap(notesOf)].filter((each) =>
    names(each).includes(typed),
  );
}

function requireOne([entry, ...others]: readonly MemoryEntry[], id: string): MemoryEntry {
  if (!entry)
    throw new Refusal(
      'memory-unknown',
      `No memory entry is named ${quote(id)}.`,
      'See "specrill memory list".',
    );
  if (others.length > 0)
    throw new Refusal(
      'id-ambiguous',
      `${id} is ambiguous: it matches ${listed([entry, ...others].map((each) => each.id))}.`,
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
    .flatMap((entry) => (isFlatFile(entry) ? notesOf(entry) : entry))
    .map((entry) => ({
      entry,
      // A note's title is only the start of its text.
      score: entry.flatFile
        ? hits(entry.body)
        : 5 * hits(entry.title) +
          3 * hits(entry.tags.join(' ')) +
          hits(`${Object.values(entry.fields).join(' ')} ${entry.body}`),
    }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map((match) => {
      const lines = match.entry.body.split('\n');
      return { ...match, snippet: excerpt(lines.find(hits) ?? lines[0] ?? '', 160) };
    });
}
