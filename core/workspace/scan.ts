import path from 'node:path';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { findStamp, listFolder, readContent, staysInside, type FileContent } from '../host/files';
import { sourceFolders, type Layout, type SourceFolder } from './layout';
import { leadsOutside } from './loose-files';
import { Snapshot } from './snapshot';
import { SourceFile } from './source-file';

/** Lists the project's files for one command. Each is read when it is first needed. */
export function loadSnapshot(layout: Layout, folders = sourceFolders(layout)): Snapshot {
  const files = new Map<string, SourceFile>();
  visitSources(layout, folders, (file, _absolute, read) =>
    files.set(file, new SourceFile(file, read)),
  );
  return new Snapshot(layout, files);
}

/**
 * Lists the files again for a long-lived process. Unchanged files keep their parsed form, and when
 * nothing changed the result is `previous` itself. Other work runs between batches.
 */
export async function rescan(
  layout: Layout,
  previous: ReadonlyMap<string, SourceFile>,
): Promise<ReadonlyMap<string, SourceFile>> {
  const files = new Map<string, SourceFile>();
  let changed = false;
  const sources: { path: string; absolute: string; read: Read }[] = [];
  visitSources(layout, sourceFolders(layout), (file, absolute, read) =>
    sources.push({ path: file, absolute, read }),
  );
  for (const source of sources) {
    if (files.size % BATCH === 0) await yieldToEventLoop();
    const stamp = findStamp(source.absolute, SETTLE_MS);
    const known = previous.get(source.path);
    const same = stamp !== undefined && known?.stamp === stamp;
    changed ||= !same;
    files.set(source.path, same ? known : new SourceFile(source.path, source.read, stamp));
  }
  return changed || files.size !== previous.size ? files : previous;
}

/** Under a millisecond's work. A keystroke takes several turns of the event loop, and waits in each. */
const BATCH = 64;

/** Short, since the next event or save scans again. */
const SETTLE_MS = 50;

type Read = () => FileContent;

function visitSources(
  layout: Layout,
  folders: readonly SourceFolder[],
  visit: (file: string, absolute: string, read: Read) => void,
): void {
  for (const source of folders) {
    const { path: folder, names, boundary, deep, within } = source;
    const base = path.resolve(layout.root, folder);
    const entries = listFolder(base);
    const isAllowed = (file: string) => boundary === undefined || staysInside(boundary, file);
    const folderAllowed = entries.length > 0 && isAllowed(base);
    const prefix = folder === '.' ? '' : `${folder}/`;
    const counts = (each: string) => within?.test(each) ?? true;
    const hasFiles = counts(folder);
    for (const entry of entries) {
      if (deep && folderAllowed && entry.isDirectory() && counts(prefix + entry.name))
        visitSources(layout, [{ ...source, path: prefix + entry.name }], visit);
      if (!hasFiles || !names.test(entry.name) || entry.isDirectory()) continue;
      const absolute = base + path.sep + entry.name;
      const allowed = entry.isSymbolicLink() ? isAllowed(absolute) : folderAllowed;
      visit(prefix + entry.name, absolute, allowed ? () => readContent(absolute) : leadsOutside);
    }
  }
}
