import fs from 'node:fs';
import path from 'node:path';
import { compareText } from '../../base/collections';
import { Lines } from '../../base/text';
import { openCache } from '../../history/cache';
import { findStamp, isFolder, listFolder, readContent } from '../../host/files';
import { ifGitFails, type Git } from '../../host/git';
import type { Layout } from '../../workspace/layout';
import { SETTLE_MS } from '../../workspace/loose-files';
import { NO_CITATIONS, type CitationIndex, type IndexedCitation } from './cited';
import { findCitations } from './find-citations';
import { changedBetween, filesWithRids, readStatus } from './git-files';

/** The work tree as it was last seen. */
interface Known {
  readonly head: string | undefined;
  /** The files that differed from `head`, each with its stamp, or with '' if it was too fresh for one. */
  readonly dirty: readonly (readonly [string, string])[];
  readonly files: readonly (readonly [string, readonly IndexedCitation[]])[];
}

/** Past this many files, git searches faster than we read. */
const MAX_READ = 500;
const MAX_LOOSE = 20;

/**
 * The citations in the saved text files outside `.flow/` that git tracks or would add. With a cache
 * it costs one `git status`, unless the caller has one, so start it early and await it late. Without
 * git it is empty.
 */
export async function loadCitations(
  layout: Layout,
  git: Git | undefined,
  status?: ReturnType<typeof readStatus>,
): Promise<CitationIndex> {
  if (!git) return NO_CITATIONS;
  const entries = listFolder(layout.root).filter(({ name }) => name !== '.flow' && name !== '.git');
  const isFew = entries.length <= MAX_LOOSE && entries.every((entry) => entry.isFile());
  const names = entries.map(({ name }) => name);
  const files = await (isFew ? loadFew(layout, git, names) : refresh(layout, git, status)).catch(
    ifGitFails([]),
  );
  const isOwn = ownFileTest(layout.root);
  return new Map(files.filter(([file]) => isOwn(file)));
}

/** A few loose files beside `.flow/` are quicker to look at than git is to start. */
async function loadFew(
  layout: Layout,
  git: Git,
  names: readonly string[],
): Promise<Known['files']> {
  const { root } = layout;
  if (names.every((name) => readCitations(path.join(root, name)).length === 0)) return [];
  const { own = '', common = '', top = '' } = layout.git ?? {};
  const deciding = [...names, `${own}/index`, `${common}/info/exclude`, `${top}/.gitignore`];
  const stamps = deciding.map((file) => stampOf(root, file));
  if (stamps.includes('')) return refresh(layout, git);
  const cache = openCache<Known['files']>(layout, 'loose-citations');
  const key = [...names, ...stamps].join('/');
  const known = cache.read(key);
  if (known) return known;
  const files = await refresh(layout, git);
  await cache.write(key, files);
  return files;
}

async function refresh(
  layout: Layout,
  git: Git,
  status = readStatus(layout, git),
): Promise<Known['files']> {
  const { root } = layout;
  const { head, changed } = await status;
  const cache = openCache<Known>(layout, 'citations');
  const cached = cache.read('');
  const committed = cached && (await changedBetween(layout, git, cached.head, head));
  const known = committed && committed.length <= MAX_READ ? cached : undefined;

  const before = new Map(known?.dirty);
  const dirty = new Map(changed.map((file) => [file, stampOf(root, file)]));
  const unread = new Set([
    ...(known && committed ? committed : await filesWithRids(layout, git)),
    ...[...before.keys(), ...changed].filter(
      (file) => !dirty.get(file) || dirty.get(file) !== before.get(file),
    ),
  ]);
  if (known && known.head === head && unread.size === 0) return known.files;

  const files = [
    ...(known?.files ?? []).filter(([file]) => !unread.has(file)),
    ...[...unread].flatMap((file) => {
      const found = readCitations(path.join(root, file));
      if (found.length === 0) return [];
      // It may have been edited since git looked, and be put back before git looks again.
      if (!stampOf(root, file)) dirty.set(file, '');
      return [[file, found] as const];
    }),
  ].sort(([a], [b]) => compareText(a, b));
  await cache.write('', { head, dirty: [...dirty], files });
  return files;
}

function stampOf(root: string, file: string): string {
  const absolute = path.resolve(root, file);
  return findStamp(absolute, SETTLE_MS) ?? (fs.existsSync(absolute) ? '' : 'gone');
}

function readCitations(file: string): IndexedCitation[] {
  const { text } = readContent(file);
  const found = text.includes('\0') ? [] : findCitations(text);
  // Of a link, git tracks only where it leads.
  if (found.length === 0 || !fs.lstatSync(file, { throwIfNoEntry: false })?.isFile()) return [];
  const lines = new Lines(text);
  return found.map(({ spec, first, last, start }) => ({
    spec,
    first,
    last,
    line: lines.positionAt(start).line + 1,
  }));
}

/** A folder with a `.flow/` of its own is another project, which may use the same ids. */
export function ownFileTest(root: string): (file: string) => boolean {
  const folders = new Map([['.', true]]);
  const isOwn = (file: string): boolean => {
    const folder = path.posix.dirname(file);
    const answer = folders.get(folder) ?? (isOwn(folder) && !isFolder(`${root}/${folder}/.flow`));
    folders.set(folder, answer);
    return answer;
  };
  return isOwn;
}
