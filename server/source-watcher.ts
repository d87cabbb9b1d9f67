import path from 'node:path';
import { listFolder } from '../core/host/files';
import { FolderWatcher } from '../core/host/folder-watcher';
import { ifGitFails, type Git } from '../core/host/git';

/** However many files are written, they are looked at no more often than this. */
const PAUSE_MS = 400;

/** Each folder takes one of the user's watches, which the editor needs too. A larger tree is polled. */
const MAX_FOLDERS = 2000;
const POLL_MS = 1200;

/** The share of the time that looking may take, in a repository where git is slow. */
const MAX_LOAD = 1 / 4;

/** Calls `look` soon after any file of a work tree changes that git does not ignore. */
export class SourceWatcher {
  private readonly watcher = new FolderWatcher(() => this.lookIn(PAUSE_MS));
  private timer: NodeJS.Timeout | undefined;
  private looking = Promise.resolve();
  private isOn = false;
  private isPolling = false;
  private lastLookMs = 0;

  constructor(
    private readonly top: string,
    private readonly git: Git,
    private readonly look: () => Promise<void>,
    private readonly failed: (error: unknown) => void,
  ) {}

  turn(on: boolean): void {
    if (on === this.isOn) return;
    this.isOn = on;
    this.isPolling = false;
    if (on) this.lookIn(0);
    else this.watcher.dispose();
  }

  private lookIn(delay: number): void {
    this.timer ??= setTimeout(
      () => {
        this.looking = this.looking.then(() => this.watchAndLook()).catch(this.failed);
      },
      Math.max(delay, this.lastLookMs / MAX_LOAD - this.lastLookMs),
    ).unref();
  }

  private async watchAndLook(): Promise<void> {
    this.timer = undefined;
    const started = performance.now();
    const folders = this.isOn && !this.isPolling ? await this.listFolders() : undefined;
    if (!this.isOn) return;
    // Before the look, so that no write can fall between the two.
    this.isPolling =
      !folders || !this.watcher.watch(folders.map((folder) => ({ folder, names: /^(?!\.git$)/ })));
    await this.look();
    this.lastLookMs = performance.now() - started;
    if (this.isPolling) this.lookIn(POLL_MS);
  }

  /** Nothing if there are too many. A project's own files are watched by its scan. */
  private async listFolders(): Promise<string[] | undefined> {
    const listed = await this.git
      .text([
        'ls-files',
        '-z',
        '--others',
        '--ignored',
        '--exclude-standard',
        '--directory',
        '--full-name',
        '--',
        ':/',
      ])
      .catch(ifGitFails(''));
    const ignored = new Set(listed.split('\0').map((name) => path.resolve(this.top, name)));
    const folders = [this.top];
    for (const folder of folders) {
      for (const entry of listFolder(folder)) {
        const below = path.join(folder, entry.name);
        if (entry.isDirectory() && !/^\.(?:git|flow)$/.test(entry.name) && !ignored.has(below))
          folders.push(below);
      }
      if (folders.length > MAX_FOLDERS) return undefined;
    }
    return folders;
  }
}
