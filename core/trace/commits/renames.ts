import type { ListChange, LoggedCommit } from './read-commits';

/** One file, through all its names. */
interface Followed {
  path: string;
}

export interface Touched {
  /** The files whose content it changed, by their latest names. Deleted ones are included. */
  readonly files: readonly string[];
  /** The task files that it gave a Done summary, by their latest names. */
  readonly summaries: readonly string[];
  /** The task lists that it changed, by their latest names. */
  readonly lists: readonly ListChange[];
}

/** What each commit touched, under the names that the files have at the end of the log. */
export function followRenames(commits: readonly LoggedCommit[]): [LoggedCommit, Touched][] {
  // An old name stays until a new file takes it: a branch that was merged later may still use it.
  const byName = new Map<string, Followed>();
  const open = (path: string, isNew = false) => {
    let file = byName.get(path);
    if (!file || (isNew && file.path !== path)) byName.set(path, (file = { path }));
    return file;
  };
  const followed = commits.map((commit) => {
    const files: Followed[] = [];
    for (const change of commit.changes) {
      const [from = '', to] = change.slice(1).split('\0');
      const file = open(from, change.startsWith('A'));
      if (to !== undefined) byName.set((file.path = to), file);
      if (!change.startsWith('r')) files.push(file);
    }
    const lists = commit.lists?.map((change) => ({ change, file: open(change.path) })) ?? [];
    return { commit, files, lists, summaries: commit.summaries.map((path) => open(path)) };
  });
  const names = (files: readonly Followed[]) => files.map(({ path }) => path);
  return followed.map(({ commit, files, lists, summaries }) => [
    commit,
    {
      files: names(files),
      summaries: names(summaries),
      lists: lists.map(({ change, file }) => ({ ...change, path: file.path })),
    },
  ]);
}
