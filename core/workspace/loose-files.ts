import path from 'node:path';
import { findStamp, findStats, listFolder, readContent, staysInside, unread } from '../host/files';
import { SourceFile } from './source-file';

// Files of the project that are not in a snapshot. Paths are relative to the root, and stay inside it.

export function loadFile(root: string, file: string, boundary = root): SourceFile | undefined {
  const absolute = path.resolve(root, file);
  if (!findStats(absolute)) return undefined;
  return new SourceFile(file, () =>
    staysInside(boundary, absolute) ? readContent(absolute) : leadsOutside(),
  );
}

export const leadsOutside = () =>
  unread('unreadable', 'is a symbolic link that points outside the project');

export function loadFolder(root: string, folder: string, names: RegExp): SourceFile[] {
  return listFolder(path.resolve(root, folder))
    .filter((entry) => names.test(entry.name) && !entry.isDirectory())
    .flatMap(({ name }) => loadFile(root, `${folder}/${name}`) ?? []);
}

/** In name order. */
export const subfoldersOf = (root: string, folder: string): string[] =>
  listFolder(path.resolve(root, folder))
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => `${folder}/${name}`)
    .sort();

/** Some file systems keep times to two seconds. */
export const SETTLE_MS = 2000;

/** Text that differs once any of the files has changed. Nothing while one is too fresh to tell. */
export function stampOf(root: string, files: readonly SourceFile[]): string | undefined {
  const stamps = files.map((file) =>
    findStamp(`${root}/${file.path}`, SETTLE_MS)?.concat(file.path.slice(-8)),
  );
  return stamps.includes(undefined) ? undefined : stamps.join(' ');
}
