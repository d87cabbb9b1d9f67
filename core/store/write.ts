import { applyEdits, matchLineEndings, type TextEdit } from '../base/edits';
import { Refusal } from '../base/errors';
import type { Snapshot } from '../workspace/snapshot';
import type { SourceFile } from '../workspace/source-file';

/** One file's whole content before and after, byte order mark included. Null is no file. */
export interface Write {
  /** Relative to the project root. */
  readonly path: string;
  readonly before: string | null;
  readonly after: string | null;
}

/** One rename, since a folder may hold any kind of file. Both paths are relative to the project root. */
export interface FolderMove {
  readonly from: string;
  readonly to: string;
}

/** The writes that turn what `from` has saved into what `to` has. */
export function writesBetween(from: Snapshot, to: Snapshot): Write[] {
  return [...to.saved].flatMap(([path, file]) => {
    const before = from.saved.get(path);
    return before === file ? [] : [writeText(path, before, file.text)];
  });
}

/** Replaces `before`, or creates the file if it is absent. The byte order mark stays. */
export function writeText(
  path: string,
  before: SourceFile | undefined,
  text: string,
): Write & { after: string } {
  return { path, before: before ? wholeText(before) : null, after: markOf(before) + text };
}

/** Replaces a file that has conflict markers, which `writeText` refuses. */
export function writeResolved(file: SourceFile, text: string): Write {
  return { path: file.path, before: markOf(file) + file.text, after: text };
}

export function writeEdits(
  file: SourceFile,
  edits: readonly TextEdit[],
): Write & { after: string } {
  const matched = edits.map((edit) => ({ ...edit, text: matchLineEndings(file.text, edit.text) }));
  return writeText(file.path, file, applyEdits(file.text, matched));
}

export function wholeText(file: SourceFile): string {
  if (file.problem)
    throw new Refusal(
      'file-unreadable',
      `${file.path} ${file.problem.reason}.`,
      'Fix the file, then try again.',
    );
  if (file.conflicts.length > 0)
    throw new Refusal(
      'merge-conflict',
      `${file.path} has a merge conflict.`,
      'Resolve it, then try again.',
    );
  return markOf(file) + file.text;
}

const markOf = (file: SourceFile | undefined) => (file?.bom ? '\uFEFF' : '');
