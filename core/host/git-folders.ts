import path from 'node:path';
import { ancestors } from '../base/paths';
import { findStats, readContent } from './files';

export interface GitFolders {
  /** The top of this work tree. */
  readonly top: string;
  /** Holds this work tree's HEAD. */
  readonly own: string;
  /** Shared by all work trees of the clone. */
  readonly common: string;
}

/** Reads git's pointer files and starts no program, so it also works in an untrusted workspace. */
export function findGitFolders(start: string): GitFolders | undefined {
  for (const top of ancestors(start)) {
    const dotGit = path.join(top, '.git');
    const stats = findStats(dotGit);
    if (!stats) continue;
    const pointer = stats.isDirectory()
      ? dotGit
      : /^gitdir: *(.+)/.exec(readContent(dotGit).text)?.[1];
    const own = pointer && path.resolve(top, pointer.trim());
    if (!own || !findStats(path.join(own, 'HEAD'))) continue;
    return {
      top,
      own,
      common: path.resolve(own, readContent(path.join(own, 'commondir')).text.trim()),
    };
  }
  return undefined;
}

/** Nothing when HEAD is detached, or is kept in a reftable. */
export function branchOf({ own }: GitFolders): string | undefined {
  return /^ref: refs\/heads\/(?!\.invalid$)(.+)/m.exec(
    readContent(path.join(own, 'HEAD')).text,
  )?.[1];
}

/** The commit that is checked out, where git's plain files tell it. Otherwise git must be asked. */
export function peekHead(folders: GitFolders): string | undefined {
  const read = (...parts: string[]) => readContent(path.join(...parts)).text;
  const branch = branchOf(folders);
  const ref = `refs/heads/${branch ?? ''}`;
  const written = branch ? read(folders.common, ref) : read(folders.own, 'HEAD');
  if (written) return /^[0-9a-f]{40,64}$/.exec(written.trim())?.[0];
  const packed = read(folders.common, 'packed-refs');
  const end = packed.indexOf(` ${ref}\n`);
  return end < 0 ? undefined : packed.slice(packed.lastIndexOf('\n', end) + 1, end);
}
