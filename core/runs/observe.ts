import fs from 'node:fs';
import path from 'node:path';
import { unique } from '../base/collections';
import { sha256 } from '../base/digest';
import { codeOf, Refusal } from '../base/errors';
import { shortCommit } from '../base/prose';
import { loadWorkTree } from '../history/work-tree';
import { openGit } from '../host/git';
import type { Run } from './record';
import { isProcessFile, qualifiedPath } from './scope';

type Repository = Run['repositories'][number];

/** What git shows of a run's repositories now. */
export interface Observed {
  /** A digest of the content alone, so committing it changes nothing. */
  readonly code: string;
  /** What the run has changed. A file that had uncommitted changes before it counts only if it has changed since. */
  readonly paths: readonly string[];
  /** With their present heads and branches. */
  readonly repositories: readonly Repository[];
  readonly changes: readonly Repository['baseline'][];
  /** A branch switch, a rewind or a rewrite. */
  readonly conflict: string | undefined;
}

export async function observe(repositories: readonly Repository[]): Promise<Observed> {
  const all = await Promise.all(repositories.map(observeOne));
  const paths = all.flatMap(({ now: { key, baseline }, changes }) =>
    unique(Object.keys({ ...baseline, ...changes }))
      .filter((file) => baseline[file] !== changes[file])
      .map((file) => qualifiedPath(key, file)),
  );
  const changes = all.map((each) => each.changes);
  return {
    code: sha256(JSON.stringify(changes)),
    paths: paths.sort(),
    repositories: all.map(({ now }) => now),
    changes,
    conflict: all.find(({ conflict }) => conflict)?.conflict,
  };
}

/** A repository as a run finds it. */
export async function baselineOf(key: string, top: string): Promise<Repository> {
  const { head, branch = null } = await loadWorkTree(openGit(top), { untracked: false });
  if (!head)
    throw new Refusal(
      'no-commit',
      `${top} has no commits, and a run needs one to compare changes with.`,
      'Commit first.',
    );
  const found = { key, top, base: head, head, branch, baseline: {} };
  return { ...found, baseline: (await observeOne(found)).changes };
}

async function observeOne(repository: Repository) {
  const { top, base, head: before, branch: expected } = repository;
  const git = openGit(top);
  const [{ head = '', branch = null }, tracked, untracked, ancestry] = await Promise.all([
    loadWorkTree(git, { untracked: false }),
    // A plain diff takes the index lock to refresh it, which could fail the agent's own commit.
    // Without the refresh, only `--numstat` leaves out a file that was merely touched.
    git.text([
      '-c',
      'diff.autoRefreshIndex=false',
      'diff',
      '--numstat',
      '--no-renames',
      '--no-relative',
      '-z',
      base,
      '--',
    ]),
    git.text(['ls-files', '--others', '--exclude-standard', '-z']),
    git.run(['merge-base', '--is-ancestor', before, 'HEAD']),
  ]);
  const files = unique([
    ...tracked.split('\0').map((line) => line.replace(/^\S+\t\S+\t/, '')),
    ...untracked.split('\0'),
  ])
    .filter((file) => file !== '' && !isProcessFile(file))
    .sort();
  const conflict =
    branch !== expected
      ? `${top} is on ${branch ?? 'no branch'}, and the run is on ${expected ?? 'no branch'}`
      : ancestry.code === 0
        ? undefined
        : `${top} no longer contains ${shortCommit(before)}: its history was rewound or rewritten`;
  return {
    now: { ...repository, head, branch },
    conflict,
    changes: Object.fromEntries(files.map((file) => [file, digestOf(path.join(top, file))])),
  };
}

/** Above this, size and time stand for the content. */
const MAX_HASHED_BYTES = 64 * 1024 * 1024;

function digestOf(file: string): string | null {
  let stats: fs.Stats;
  try {
    stats = fs.lstatSync(file);
  } catch (error) {
    // Git also lists a file as deleted when it cannot reach it.
    if (codeOf(error) === undefined) throw error;
    return null;
  }
  if (stats.isSymbolicLink()) return `link ${fs.readlinkSync(file)}`;
  if (!stats.isFile() || stats.size > MAX_HASHED_BYTES) return `${stats.size} ${stats.mtimeMs}`;
  return `${stats.mode & 0o100 ? 'x' : ''}${sha256(fs.readFileSync(file)).slice(0, 32)}`;
}
