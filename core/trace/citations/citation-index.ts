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
import { findCitations, type SourceCitation } from './find-citations';
import { changedBetween, filesWithRids, readStatus } from './git-files';

/** The work tree as it was last seen. */
interface Known {
  readonly head: string | undefined;
  /** The files that differed from `head`, each with its stamp, or with '' if it was too fresh for one. */
  readonly dirty: readonly (readonly [string, string])[];
  readonly files: readonly (readonly [string, readonly IndexedCitation[]])[];
}

/** One kind of citation, with an index of its own. */
interface Scan {
  readonly cache: string;
  /** Changes when `find` would give another answer for the same text. */
  readonly key: string;
  /** The tracked files that may have one. */
  readonly candidates: (layout: Layout, git: Git) => Promise<string[]>;
  readonly find: (text: string, file: string) => readonly SourceCitation[];
}

const RIDS: Scan = { cache: 'citations', key: '', candidates: filesWithRids, find: findCitations };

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
  const files = await (
    isFew ? loadFew(layout, git, names) : refreshIndex(layout, git, status)
  ).catch(ifGitFails([]));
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
  if (names.every((name) => readCitations(root, name, RIDS).length === 0)) return [];
  const { own = '', common = '', top = '' } = layout.git ?? {};
  const deciding = [...names, `${own}/index`, `${common}/info/exclude`, `${top}/.gitignore`];
  const stamps = deciding.map((file) => stampOf(root, file));
  if (stamps.includes('')) return refreshIndex(layout, git);
  const cache = openCache<Known['files']>(layout, 'loose-citations');
  const key = [...names, ...stamps].join('/');
  const known = cache.read(key);
  if (known) return known;
  const files = await refreshIndex(layout, git);
  await cache.write(key, files);
  return files;
}

export async function refreshIndex(
  layout: Layout,
  git: Git,
  status = readStatus(layout, git),
  scan = RIDS,
): Promise<Known['files']> {
  const { root } = layout;
  const { head, changed } = await status;
  const cache = openCache<Known>(layout, scan.cache);
  const cached = cache.read(scan.key);
  const committed = cached && (await changedBetween(layout, git, cached.head, head));
  const known = committed && committed.length <= MAX_READ ? cached : undefined;

  const before = new Map(known?.dirty);
  const dirty = new Map(changed.map((file) => [file, stampOf(root, file)]));
  const unread = new Set([
    ...(known && committed ? committed : await scan.candidates(layout, git)),
    ...[...before.keys(), ...changed].filter(
      (file) => !dirty.get(file) || dirty.get(file) !== before.get(file),
    ),
  ]);
  if (known && known.head === head && unread.size === 0) return known.files;

  const files = [
    ...(known?.files ?? []).filter(([file]) => !unread.has(file)),
    ...[...unread].flatMap((file) => {
      const found = readCitations(root, file, scan);
      if (found.length === 0) return [];
      // It may have been edited since git looked, and be put back before git looks again.
      if (!stampOf(root, file)) dirty.set(file, '');
      return [[file, found] as const];
    }),
  ].sort(([a], [b]) => compareText(a, b));
  await cache.write(scan.key, { head, dirty: [...dirty], files });
  return files;
}

function stampOf(root: string, file: string): string {
  const absolute = path.resolve(root, file);
  return findStamp(absolute, SETTLE_MS) ?? (fs.existsSync(absolute) ? '' : 'gone');
}

function readCitations(root: string, name: string, { find }: Scan): IndexedCitation[] {
  const file = path.join(root, name);
  const { text } = readContent(file);
  const found = text.includes('\0') ? [] : find(text, name);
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
