import fs from 'node:fs';
import path from 'node:path';
import { codeOf } from '../base/errors';
import { ancestors, isInside } from '../base/paths';
import { findStats, listFolder, makeFolder, realPath } from './files';
import { writeFailureOf } from './write-failure';

// write-file-atomic is no use here: it takes the short write of a filling disk for a whole one,
// and renames the stump over the file.

interface Options {
  /** False for what may be lost in a power cut. */
  readonly fsync?: boolean;
}

/** Leaves the old content or the new, never a part. It follows links, makes folders, and keeps mode and owner. */
export function replaceFile(file: string, content: string | Uint8Array, options?: Options): void {
  const staged = stageFile(file, content, options);
  try {
    staged.commit();
  } catch (error) {
    staged.discard();
    throw error;
  }
}

/** New content that lies beside its file, so that committing it needs no more space. */
export interface Staged {
  commit(): void;
  /** Removes the content, and the folders made for it if they are empty. Never throws. */
  discard(): void;
}

export function stageFile(
  file: string,
  content: string | Uint8Array,
  { fsync = true }: Options = {},
): Staged {
  const target = realPath(file);
  const temporary = `${target}.${Math.floor(1e8 + Math.random() * 9e8)}`;
  let madeFolder: string | undefined;
  function discard(): void {
    try {
      fs.rmSync(temporary, { force: true });
      for (const folder of ancestors(path.dirname(target)))
        if (madeFolder && isInside(madeFolder, folder)) fs.rmdirSync(folder);
    } catch {
      // What is left harms nothing, and the first failure is the one to report.
    }
  }
  try {
    madeFolder = makeFolder(path.dirname(target));
    writeLike(findStats(target), temporary, content, fsync);
  } catch (error) {
    discard();
    throw writeFailureOf(error, file);
  }
  return { discard, commit: () => persist(file, () => fs.renameSync(temporary, target)) };
}

export const removeFile = (file: string): void =>
  persist(file, () => fs.rmSync(file, { force: true }));

export const moveFolder = (from: string, to: string): void =>
  persist(to, () => {
    makeFolder(path.dirname(to));
    fs.renameSync(from, to);
  });

const TEMPORARY = /\.\d{5,10}$/;

export const isTemporary = (name: string): boolean => TEMPORARY.test(name);

/** Removes what a killed process had staged for this file. */
export function removeTemporaries(file: string): void {
  const { dir, base } = path.parse(realPath(file));
  for (const { name } of listFolder(dir))
    if (name !== base && name.replace(TEMPORARY, '') === base) removeFile(path.join(dir, name));
}

function writeLike(
  old: fs.Stats | undefined,
  file: string,
  content: string | Uint8Array,
  fsync: boolean,
): void {
  const descriptor = fs.openSync(file, 'wx', old?.mode);
  try {
    // With bytes, this goes on after a short write, and so meets the error.
    fs.writeFileSync(descriptor, Buffer.from(content));
    if (fsync) fs.fsyncSync(descriptor);
    if (!old) return;
    ifPermitted(() => fs.fchownSync(descriptor, old.uid, old.gid));
    ifPermitted(() => fs.fchmodSync(descriptor, old.mode));
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Only root may give a file away, and some file systems keep no owner or mode. */
function ifPermitted(change: () => void): void {
  try {
    change();
  } catch (error) {
    if (!/^E(?:PERM|INVAL|NOSYS|NOTSUP)$/.test(String(codeOf(error)))) throw error;
  }
}

/** Windows refuses for as long as another program has the file open, as a virus scanner briefly does. */
export const mayBeOpenElsewhere = (error: unknown): boolean =>
  process.platform === 'win32' && /^E(?:PERM|ACCES|BUSY)$/.test(String(codeOf(error)));

const ATTEMPTS = 40;
const PAUSE_MS = 25;

function persist(file: string, change: () => void): void {
  for (let attempt = 1; ; attempt++) {
    try {
      return change();
    } catch (error) {
      if (attempt === ATTEMPTS || !mayBeOpenElsewhere(error)) throw writeFailureOf(error, file);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
    }
  }
}
