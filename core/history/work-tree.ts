import type { Git } from '../host/git';

export interface WorkTree {
  /** Absent before the first commit. */
  readonly head: string | undefined;
  /** Absent when HEAD is detached. */
  readonly branch: string | undefined;
  /** Paths that differ from HEAD, relative to the top of the work tree. */
  readonly changed: readonly string[];
}

/** HEAD and what differs from it, from one git process. */
export async function loadWorkTree(
  git: Git,
  options: { within?: string | readonly string[]; untracked: boolean },
): Promise<WorkTree> {
  const status = await git.text([
    'status',
    '--porcelain=v2',
    '--branch',
    '--no-ahead-behind',
    '--no-renames',
    '--ignore-submodules=none',
    '-z',
    `--untracked-files=${options.untracked ? 'all' : 'no'}`,
    ...(options.within ? ['--', options.within].flat() : []),
  ]);
  const records = status.split('\0');
  const header = (pattern: RegExp) =>
    records.map((record) => pattern.exec(record)?.[1]).find(Boolean);
  return {
    head: header(/^# branch\.oid ([0-9a-f]+)$/),
    branch: header(/^# branch\.head (?!\(detached\))(.+)/),
    changed: records.flatMap(
      (record) => /^(?:1(?: \S+){7}|u(?: \S+){9}|\?) (.+)/s.exec(record)?.[1] ?? [],
    ),
  };
}
