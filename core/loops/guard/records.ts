import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../../base/errors';
import { findStats, listFolder, MAX_FILE_BYTES, staysInside } from '../../host/files';
import { replaceFile } from '../../host/replace-file';
import {
  CONFIG_FILE,
  EPICS,
  GLOBAL_CRITERIA_FILE,
  MEMORY,
  RECEIPTS,
  SETTINGS_FILE,
  SPECS,
  TASKS,
  type Layout,
} from '../../workspace/layout';

/** Root-relative paths to their content. Bytes, since a damaged file must come back as it was. */
export type Records = ReadonlyMap<string, Buffer>;

export const SETTINGS = [CONFIG_FILE, SETTINGS_FILE];
const FILES = [...SETTINGS, GLOBAL_CRITERIA_FILE];
const FOLDERS = [SPECS, EPICS, TASKS, RECEIPTS, MEMORY, '.flow/review-deferred'];

/** Where a project keeps what says what is asked for, what is done and what has passed. */
export class RecordPlaces {
  constructor(
    private readonly layout: Layout,
    /** The folder of committed evidence. */
    private readonly evidence: string | undefined,
  ) {}

  isState(file: string): boolean {
    return file.startsWith(`${this.layout.state}/tasks/`);
  }

  has(file: string): boolean {
    if (FILES.includes(file)) return true;
    if (!/\.(?:md|json)$/.test(file)) return false;
    return (
      this.isState(file) ||
      FOLDERS.some((folder) => file.startsWith(`${folder}/`)) ||
      (file.startsWith(`${this.evidence ?? ''}/`) && /\/tasks\/[^/]+\.json$/.test(file))
    );
  }

  load(): Records {
    const { root, state } = this.layout;
    const below = (folder: string): string[] =>
      listFolder(path.resolve(root, folder)).flatMap((entry) =>
        entry.isDirectory() ? below(`${folder}/${entry.name}`) : `${folder}/${entry.name}`,
      );
    const folders = [...FOLDERS, `${state}/tasks`, this.evidence ?? []].flat();
    const records = new Map<string, Buffer>();
    for (const file of [...FILES, ...folders.flatMap(below)].filter((each) => this.has(each))) {
      const absolute = path.resolve(root, file);
      const stats = findStats(absolute);
      // Far above what can be read, so that a file which an agent has flooded still gets its copy.
      if (stats?.isFile() && stats.size <= 20 * MAX_FILE_BYTES && this.isInside(file, absolute))
        records.set(file, fs.readFileSync(absolute));
    }
    return records;
  }

  /** Not through the store, which refuses to replace a file that it cannot read. */
  restore(file: string, content: Buffer | undefined): void {
    const absolute = path.resolve(this.layout.root, file);
    if (!this.isInside(file, path.dirname(absolute)))
      throw new Refusal(
        'path-outside',
        `${path.posix.dirname(file)} points outside the project.`,
        'Replace the symbolic link with a real folder.',
      );
    if (!content || !this.isInside(file, absolute)) fs.rmSync(absolute, { force: true });
    if (content) replaceFile(absolute, content);
  }

  private isInside(file: string, absolute: string): boolean {
    return this.isState(file) || staysInside(this.layout.root, absolute);
  }
}

export const isSame = (one: Buffer | undefined, other: Buffer | undefined): boolean =>
  one && other ? one.equals(other) : one === other;
