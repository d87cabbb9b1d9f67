import { excerpt } from '../../base/prose';
import { renderEntry, MemoryEntry } from './memory';

// Older repositories keep their memory in three flat files, with `---` between the notes.

export const isFlatFile = ({ id }: MemoryEntry): boolean => !id.includes('/');

/** Each note as an entry of its own, with flowctl's id for it: `legacy/pitfalls#2`. */
export function notesOf(file: MemoryEntry): MemoryEntry[] {
  return file.body
    .split(/^---[ \t]*\r?$/m)
    .filter((note) => note.trim() !== '')
    .map((note, index) => {
      const line = /^[^#\s].*/m.exec(note)?.[0] ?? file.id;
      const text = renderEntry({ title: excerpt(line, 80) }, note);
      return new MemoryEntry(`legacy/${file.id}#${index + 1}`, text, file);
    });
}

export const describeFlatFiles = (entries: readonly MemoryEntry[]) =>
  entries.filter(isFlatFile).map((file) => ({
    filename: `${file.id}.md`,
    path: file.path,
    entries: notesOf(file).length,
  }));
