import path from 'node:path';
import { once } from '../../base/memo';
import { openCache } from '../../history/cache';
import { readContent } from '../../host/files';
import type { Git } from '../../host/git';
import { peekHead } from '../../host/git-folders';
import type { Layout } from '../../workspace/layout';
import { readCommits, type LoggedCommit } from './read-commits';
import { followRenames, type Touched } from './renames';

/** The history behind HEAD. It needs no project, so it can load while files are read. */
export interface CommitLog {
  /** Absent before the first commit. */
  readonly head: string | undefined;
  /** Parents first. */
  readonly commits: readonly LoggedCommit[];
  /** Where a shallow clone's history ends. */
  readonly cut: readonly string[];
  /** Each commit with what it touched, in the same order. */
  readonly touched: () => readonly (readonly [LoggedCommit, Touched])[];
}

type Stored = Omit<CommitLog, 'touched'>;

const opened = (log: Stored): CommitLog => ({
  ...log,
  touched: once(() => followRenames(log.commits)),
});

export const NO_COMMITS = opened({ head: undefined, commits: [], cut: [] });

/** A first call reads no further back than this. */
export const MAX_COMMITS = 10_000;

/** With a cache it starts no program. When HEAD has moved, only the new commits are read. */
export async function loadCommitLog(layout: Layout, git: Git): Promise<CommitLog> {
  if (!layout.git) return NO_COMMITS;
  const head =
    peekHead(layout.git) ??
    (await git.run(['rev-parse', '--quiet', '--verify', 'HEAD'])).stdout.toString().trim();
  if (!head) return NO_COMMITS;
  const shallow = readContent(path.join(layout.git.common, 'shallow')).text;
  const cache = openCache<Stored>(layout, 'commits');
  const cached = cache.read(shallow);
  if (cached?.head === head) return opened(cached);

  const cut = shallow.split('\n').filter(Boolean);
  const commits =
    (cached && (await extend(git, cached, head))) ??
    (await readCommits(git, [head], MAX_COMMITS, cut));
  const log = { head, commits, cut };
  await cache.write(shallow, log);
  return opened(log);
}

/** Nothing when git no longer has the commit that the log was made for. */
async function extend(git: Git, log: Stored, head: string) {
  const old = log.head ?? head;
  const { code, stdout } = await git.run(['rev-list', old, `^${head}`, '--']);
  if (code !== 0) return undefined;
  const left = new Set(stdout.toString().split('\n'));
  const kept = log.commits.filter(({ id }) => !left.has(id));
  // A log that was cut short must reach further back when it loses its newest commits.
  if (log.commits.length >= MAX_COMMITS && kept.length < MAX_COMMITS / 2) return undefined;
  return [...kept, ...(await readCommits(git, [head, `^${old}`], MAX_COMMITS, log.cut))];
}
