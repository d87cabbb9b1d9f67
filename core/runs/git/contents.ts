import fs from 'node:fs';
import path from 'node:path';
import { sha256 } from '../../base/digest';
import { codeOf } from '../../base/errors';
import { loadWorkTree } from '../../history/work-tree';
import { openGit } from '../../host/git';
import { isTop } from '../stored/place';

/** Above this, size and time stand for the content. */
const MAX_HASHED_BYTES = 64 * 1024 * 1024;

/** By path, a digest of what is there, or null for nothing. Only a submodule among them costs a git call. */
export async function digestFiles(
  top: string,
  files: readonly string[],
): Promise<Record<string, string | null>> {
  const entries: [string, string | null][] = [];
  for (const file of files) entries.push([file, await digestOf(path.resolve(top, file))]);
  return Object.fromEntries(entries);
}

async function digestOf(file: string): Promise<string | null> {
  let stats: fs.Stats;
  try {
    stats = fs.lstatSync(file);
  } catch (error) {
    // Git also lists a file as deleted when it cannot reach it.
    if (codeOf(error) === undefined) throw error;
    return null;
  }
  if (stats.isSymbolicLink()) return `link ${fs.readlinkSync(file)}`;
  if (stats.isDirectory() && isTop(file)) {
    const { head, changed } = await loadWorkTree(openGit(file), { untracked: true });
    const inner = await digestFiles(file, changed.toSorted());
    return `repository ${sha256(JSON.stringify([head, inner])).slice(0, 32)}`;
  }
  if (!stats.isFile() || stats.size > MAX_HASHED_BYTES) return `${stats.size} ${stats.mtimeMs}`;
  return digestContent(fs.readFileSync(file), stats);
}

export const digestContent = (content: Buffer | string, stats: fs.Stats | undefined): string =>
  `${(stats?.mode ?? 0) & 0o100 ? 'x' : ''}${sha256(content).slice(0, 32)}`;
