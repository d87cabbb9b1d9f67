import fs from 'node:fs';
import path from 'node:path';
import { codeOf, messageOf } from '../base/errors';
import { isInside, relativePath } from '../base/paths';

export const MAX_FILE_BYTES = 5 * 1024 * 1024;

export interface ReadProblem {
  readonly kind: 'missing' | 'too-large' | 'unreadable';
  /** Completes "The file …". */
  readonly reason: string;
}

/** The text never starts with a byte order mark. It is empty when there is a problem. */
export interface FileContent {
  readonly text: string;
  readonly bom: boolean;
  readonly problem?: ReadProblem;
}

// Fatal, so that an edit never writes replacement characters over bytes of another encoding.
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Reading into one buffer needs no `stat` and no allocation, which halves the cost of a small file. */
const scratch = Buffer.allocUnsafeSlow(MAX_FILE_BYTES + 1);

/** Never throws. */
export const readContent = (file: string): FileContent =>
  // Non-blocking, or a named pipe would wait for a writer.
  readWith(file, fs.constants.O_NONBLOCK, readAtOnce);

/** For a file that the user names, which may be a pipe: it waits for the end. Never throws. */
export const readNamedFile = (file: string): FileContent => readWith(file, 0, readToEnd);

const readAtOnce = (descriptor: number) => fs.readSync(descriptor, scratch, 0, scratch.length, 0);

function readToEnd(descriptor: number): number {
  for (let size = 0; ;) {
    const count = fs.readSync(descriptor, scratch, size, scratch.length - size, null);
    size += count;
    if (count === 0 || size === scratch.length) return size;
  }
}

function readWith(file: string, flags: number, fill: (descriptor: number) => number): FileContent {
  try {
    const descriptor = fs.openSync(file, fs.constants.O_RDONLY | flags);
    try {
      const size = fill(descriptor);
      return size > MAX_FILE_BYTES ? tooLarge : contentOf(utf8.decode(scratch.subarray(0, size)));
    } finally {
      fs.closeSync(descriptor);
    }
  } catch (error) {
    const code = codeOf(error);
    if (code === 'ENOENT' || code === 'ENOTDIR') return unread('missing', 'does not exist');
    if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA')
      return unread('unreadable', 'is not saved as UTF-8');
    return unread('unreadable', `cannot be read (${messageOf(error)})`);
  }
}

export function contentOf(text: string): FileContent {
  if (text.length > MAX_FILE_BYTES) return tooLarge;
  const bom = text.charCodeAt(0) === 0xfeff;
  return { text: bom ? text.slice(1) : text, bom };
}

export function unread(kind: ReadProblem['kind'], reason: string): FileContent {
  return { text: '', bom: false, problem: { kind, reason } };
}

const tooLarge = unread('too-large', 'is over 5 MB');

/** An absent folder is empty. */
export function listFolder(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return [];
    throw error;
  }
}

/** Nothing for a path that is absent or cannot be reached. */
export function findStats(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/**
 * Text that differs once the file has changed. File times are coarse, and a second write soon after
 * the first may leave them as they were, so a file has no stamp until it has settled.
 */
export function findStamp(file: string, settleMs: number): string | undefined {
  const stats = findStats(file);
  if (!stats || Math.abs(Date.now() - stats.ctimeMs) < settleMs) return undefined;
  return `${stats.ino},${stats.size},${(stats.mtimeMs % 1e9) | 0},${(stats.ctimeMs % 1e9) | 0}`;
}

/** A short digest of a file of any size. Nothing if it is no file, or cannot be read. */
export function findDigest(file: string): string | undefined {
  if (!findStats(file)?.isFile()) return undefined;
  const hash = process.getBuiltinModule('node:crypto').createHash('sha256');
  try {
    const descriptor = fs.openSync(file, 'r');
    try {
      for (let size; (size = fs.readSync(descriptor, scratch)) > 0;)
        hash.update(scratch.subarray(0, size));
    } finally {
      fs.closeSync(descriptor);
    }
  } catch {
    return undefined;
  }
  return hash.digest('hex').slice(0, 24);
}

export const isFolder = (folder: string): boolean => findStats(folder)?.isDirectory() ?? false;

/**
 * Makes the folder and those above it, and returns the topmost that it made. Node's `recursive`
 * would report a full or read-only disk as "no such file or directory".
 */
export function makeFolder(folder: string): string | undefined {
  const parent = path.dirname(folder);
  if (isFolder(folder)) return undefined;
  const above = parent === folder ? undefined : makeFolder(parent);
  try {
    fs.mkdirSync(folder);
  } catch (error) {
    if (!isFolder(folder)) throw error;
    return above;
  }
  return above ?? folder;
}

/** Removes `folder` and those above it, below `top`, for as long as they are empty. */
export function removeEmptyFolders(folder: string, top: string): void {
  try {
    for (let each = folder; each !== top; each = path.dirname(each)) fs.rmdirSync(each);
  } catch {
    // It holds something, or is gone.
  }
}

/** Whether `file`, which need not exist yet, lies inside `root` once links are resolved. */
export const staysInside = (root: string, file: string): boolean =>
  isInside(realPath(root), realPath(file));

/** The editor and a shell may spell one folder differently: through a link, or with another case of drive letter. */
export const isSamePlace = (one: string, other: string): boolean =>
  one === other || relativePath(realPath(one), realPath(other)) === '';

/** Resolves the links in the part of the path that exists. */
export function realPath(file: string): string {
  try {
    return fs.realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    return parent === file ? file : path.join(realPath(parent), path.basename(file));
  }
}
