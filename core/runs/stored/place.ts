import path from 'node:path';
import { relativePath } from '../../base/paths';
import { isSamePlace, listFolder, readContent, realPath } from '../../host/files';
import { findGitFolders, type GitFolders } from '../../host/git-folders';
import type { Run, StoredRun } from './schema';
import { RUN_VERSION } from './version';

// A stored run names its work tree as git does, and not by its path, so that it belongs to wherever
// its repository is moved or copied. The hook runs this, so nothing here may load a library.

/** Empty for a clone's main work tree, else `worktrees/<name>`. */
export const workTreeOf = ({ common, own }: GitFolders): string =>
  relativePath(realPath(common), realPath(own));

/** A run of the project at `root`, which may be in any work tree of the clone, with its paths as they are now. */
export function placeRun(stored: StoredRun, root: string, git: GitFolders): Run {
  const current = stored.version === 1 ? migrated(stored, git) : stored;
  const found = findWorkTree(git, current.workTree);
  // No such folder exists, so nothing can be run or written in another work tree by mistake.
  const top = found ? realPath(found) : path.join(git.common, 'specrill', 'removed');
  return {
    ...current,
    root: found === git.top ? root : path.join(top, path.relative(git.top, root)),
    repositories: current.repositories.map((repository) => {
      const places = [path.resolve(top, repository.top), repository.lastSeen ?? []].flat();
      return { ...repository, top: realPath(places.find(isTop) ?? places.at(-1) ?? top) };
    }),
  };
}

/** Another repository may move with the primary one or stay behind, so both ways to it are kept. */
export function storedFormOf(run: Run): object {
  const primary = run.repositories[0]?.top ?? '';
  return { ...run, root: undefined, repositories: relativeTo(primary, run.repositories) };
}

const relativeTo = (primary: string, repositories: Run['repositories']) =>
  repositories.map((repository, index) => ({
    ...repository,
    top: relativePath(primary, repository.top),
    ...(index > 0 && { lastSeen: repository.top }),
  }));

export const isTop = (folder: string): boolean => findGitFolders(folder)?.top === folder;

/** The top of the clone's work tree of that name, unless it is gone. */
function findWorkTree(git: GitFolders, name: string): string | undefined {
  const own = path.join(git.common, name);
  const named = (file: string, pattern: RegExp) => {
    const written = pattern.exec(readContent(path.join(own, file)).text)?.[1];
    return written === undefined ? [] : [path.resolve(own, written)];
  };
  // A copy of a linked work tree shares its git directory, so the one that git lists comes first.
  const candidates =
    name === ''
      ? [git.top, path.dirname(own), ...named('config', /^\s*worktree = (.+)/m)]
      : [...named('gitdir', /^(.+)[\\/]\.git$/m), git.top];
  const top = candidates.find((each) => {
    const there = findGitFolders(each);
    return there?.top === each && isSamePlace(there.own, own);
  });
  return top !== undefined && isSamePlace(top, git.top) ? git.top : top;
}

/** Version 1 held absolute paths, and its scope as regular expressions. */
function migrated(
  { root, scope, ...run }: StoredRun & { version: 1 },
  git: GitFolders,
): StoredRun & { version: 2 } {
  const linked = listFolder(path.join(git.common, 'worktrees')).map(
    ({ name }) => `worktrees/${name}`,
  );
  // Its claim has stayed with its work tree, wherever that went.
  const claimed = ['', ...linked].find((name) => {
    const { text } = readContent(path.join(git.common, name, 'specrill', 'claim.json'));
    return [root, run.task].every((value) => text.includes(JSON.stringify(value)));
  });
  const top = run.repositories[0]?.top ?? root;
  const old = isTop(top) ? findGitFolders(top) : undefined;
  const isExact = (file: string) =>
    scope.patterns.includes(`^${file.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}$`);
  return {
    ...run,
    version: RUN_VERSION,
    workTree: claimed ?? (old && isSamePlace(old.common, git.common) ? workTreeOf(old) : 'removed'),
    repositories: relativeTo(top, run.repositories),
    scope: { paths: scope.paths, exact: scope.paths.filter(isExact) },
  };
}
