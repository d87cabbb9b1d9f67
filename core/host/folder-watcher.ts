import fs from 'node:fs';
import path from 'node:path';
import { ancestors } from '../base/paths';
import { findStats, isFolder } from './files';
import { isTemporary } from './replace-file';

export interface Watched {
  readonly folder: string;
  /** Without it, any name matters but that of a file which is still being written. */
  readonly names?: RegExp;
}

/**
 * Hints that something changed in a few folders, none of which need exist. It says nothing about
 * what changed: the owner looks at the disk again, and then calls `watch` again.
 */
export class FolderWatcher {
  private readonly watchers = new Map<string, fs.FSWatcher>();

  constructor(private readonly onHint: () => void) {}

  /** False if one of them could not be watched. */
  watch(folders: readonly Watched[]): boolean {
    const wanted = new Set<string>();
    for (const { folder, names } of folders) {
      // An absent folder is awaited from the nearest one that exists.
      const chain = ancestors(folder);
      const index = chain.findIndex(isFolder);
      const existing = chain[index];
      if (!existing) continue;
      const awaited = chain[index - 1];
      // A folder that was deleted and made again needs a new watcher, though its inode may be reused.
      const stats = findStats(existing);
      const key = [existing, awaited, names, stats?.ino, stats?.birthtimeMs].join('\0');
      wanted.add(key);
      const matters = (name: string) =>
        awaited ? name === path.basename(awaited) : (names?.test(name) ?? !isTemporary(name));
      if (!this.watchers.has(key)) this.start(key, existing, matters);
    }
    for (const key of this.watchers.keys()) if (!wanted.has(key)) this.stop(key);
    return this.watchers.size === wanted.size;
  }

  dispose(): void {
    this.watch([]);
  }

  private start(key: string, folder: string, matters: (name: string) => boolean): void {
    try {
      const watcher = fs.watch(folder, { persistent: false }, (_event, name) => {
        const isFolderItself = name === path.basename(folder);
        if (isFolderItself) this.stop(key);
        if (isFolderItself || !name || matters(name)) this.onHint();
      });
      // This is how Windows says that the folder was deleted.
      watcher.on('error', () => {
        this.stop(key);
        this.onHint();
      });
      this.watchers.set(key, watcher);
    } catch {
      // Out of watches, or the folder has just gone. Saving a file or focusing the window rescans.
    }
  }

  private stop(key: string): void {
    this.watchers.get(key)?.close();
    this.watchers.delete(key);
  }
}
