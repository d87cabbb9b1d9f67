import path from 'node:path';
import { unique } from '../../../base/collections';
import { matchesGlob } from '../../../base/glob';
import { relativePath } from '../../../base/paths';
import { findStats, listFolder } from '../../../host/files';
import { looksLikeJunit } from './read-report';

// Globs and results are relative to the project root.

/** The one hidden folder that is searched when no glob is given. */
export const TMP_FOLDER = '.flow/tmp';

/** The files that the globs match, and the XML files in a folder that one names. With no glob, any JUnit file. */
export function findReports(root: string, globs: readonly string[]): string[] {
  if (globs.length === 0)
    return [...filesBelow(root, '', isOurs), ...filesBelow(root, TMP_FOLDER, isOurs)].filter(
      (file) => isXml(file) && looksLikeJunit(path.resolve(root, file)),
    );
  const found = globs.flatMap((glob) => {
    const stats = findStats(path.resolve(root, glob));
    if (stats) return stats.isDirectory() ? filesBelow(root, glob).filter(isXml) : [glob];
    const base = baseOf(glob);
    const depth = glob.includes('**') ? Infinity : glob.split('/').length;
    const enters = (folder: string) => folder.split('/').length < depth;
    return /[*?{]/.test(glob)
      ? filesBelow(root, base, enters).filter(
          (file) => matchesGlob(glob, file) && (!glob.endsWith('*') || isXml(file)),
        )
      : [];
  });
  return unique(found).sort();
}

/** Call it before a command starts. Its result gives the reports that have been written since. */
export function watchReports(root: string, globs: readonly string[]): () => string[] {
  const statsOf = (file: string) => findStats(path.resolve(root, file));
  const before = new Map(findReports(root, globs).map((file) => [file, statsOf(file)?.mtimeMs]));
  // A report that was moved or unpacked into place keeps its time. Some file systems keep times to two seconds.
  const earliest = Date.now() - 2000;
  return () =>
    findReports(root, globs).filter((file) => {
      const written = statsOf(file)?.mtimeMs ?? 0;
      return written !== before.get(file) && (before.has(file) || written >= earliest);
    });
}

/** A typed glob, as one from the root. */
export const globFrom = (root: string, folder: string, typed: string): string =>
  relativePath(root, path.resolve(folder, typed)) || '.';

/** The folder above its first wildcard, or above the file that it names. */
export const baseOf = (glob: string): string =>
  glob.replace(/[*?{].*/s, '').replace(/\/?[^/]*$/, '');

const isXml = (file: string) => /\.xml$/i.test(file);

const isOurs = (folder: string) => !/(?:^|\/)(?:\.[^/]*|venv|__pycache__)$/.test(folder);

/** Follows no link, and enters no dependency, other project or other work tree. */
export function filesBelow(
  root: string,
  start: string,
  enters: (folder: string) => boolean = isOurs,
): string[] {
  const files: string[] = [];
  const visit = (folder: string, isStart: boolean) => {
    const entries = entriesOf(path.resolve(root, folder));
    const isOther = entries.some(
      (entry) => entry.name === '.flow' || (entry.name === '.git' && entry.isFile()),
    );
    if (isOther && !isStart) return;
    for (const entry of entries) {
      const file = path.posix.join(folder, entry.name);
      if (entry.isFile()) files.push(file);
      else if (entry.isDirectory() && !/^(?:\.git|node_modules)$/.test(entry.name) && enters(file))
        visit(file, false);
    }
  };
  visit(start, true);
  return files;
}

/** A folder that may not be read holds no report. */
function entriesOf(folder: string) {
  try {
    return listFolder(folder);
  } catch {
    return [];
  }
}
