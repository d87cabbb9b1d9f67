import path from 'node:path';
import { unique } from '../base/collections';
import { relativePath } from '../base/paths';
import { withoutClosing } from '../base/closing-words';
import { findStats } from './files';
import { failureOf, outputOf, type Tools } from './tools';

// Git's writes to a list of files. The number of processes does not depend on its length.

/** How often a commit is made again after a hook has rewritten its files. */
const MAX_REWRITES = 2;

/**
 * Commits these files and folders alone, and leaves whatever else is staged. False if they are
 * unchanged or ignored. What a hook rewrites in them is committed too, whether or not it let the commit pass.
 */
export async function commitPaths(
  tools: Tools,
  paths: readonly string[],
  subject: string,
): Promise<boolean> {
  if (paths.length === 0) return false;
  const { isChosen, isMerging } = await locate(tools, paths);
  const unstagedIn = (changes: readonly Change[]) =>
    changes.flatMap(({ file, unstaged }) => (unstaged && isChosen(file) ? file : []));
  let changes = await loadChanges(tools);
  let committed = false;
  for (let rewrites = 0; ; rewrites++) {
    if (unstagedIn(changes).length > 0) {
      await gitOn(tools, ['add', '--all'], unstagedIn(changes));
      changes = await loadChanges(tools);
    }
    const staged = changes.flatMap(({ file, staged }) => (staged ? file : []));
    const own = staged.filter(isChosen);
    if (own.length === 0) return committed;
    const commit = ['commit', '--quiet', '--message', withoutClosing(subject)];
    // `--only` shows hooks a temporary index, and takes back a `git rm --cached`, so it is a last resort.
    const isPartial = isMerging || own.length < staged.length;
    const ended = await (isPartial
      ? tryGitOn(tools, [...commit, '--only'], own)
      : tools.tryGit(commit));
    committed ||= ended.code === 0;
    changes = await loadChanges(tools);
    const isRewritten = unstagedIn(changes).length > 0;
    if (isRewritten && rewrites < MAX_REWRITES) continue;
    if (ended.code !== 0) throw failureOf(['git', 'commit'], ended);
    return true;
  }
}

/** Takes these files out of the next commit, and leaves the work tree as it is. */
export async function unstagePaths(tools: Tools, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  const { isChosen } = await locate(tools, paths);
  const staged = (await loadChanges(tools)).filter(({ file, staged }) => staged && isChosen(file));
  const files = staged.map(({ file }) => file);
  if (files.length > 0) await gitOn(tools, ['reset', '--quiet'], files);
}

/** Moves the uncommitted changes of these files to git's stash. False if there are none. */
export async function stashPaths(
  tools: Tools,
  paths: readonly string[],
  message: string,
): Promise<boolean> {
  if (paths.length === 0) return false;
  // The stash cannot name a file that `git rm` or `git mv` has taken out of the index.
  await unstagePaths(tools, paths);
  const { isChosen } = await locate(tools, paths);
  const files = (await loadChanges(tools)).map(({ file }) => file).filter(isChosen);
  if (files.length === 0) return false;
  await gitOn(tools, ['stash', 'push', '--include-untracked', '--message', message], files);
  return true;
}

/** The files that differ from HEAD, staged or not, from the folder that git runs in. */
export async function listChangedPaths(tools: Tools): Promise<string[]> {
  const { top, here } = await locate(tools, []);
  const changes = await loadChanges(tools);
  return unique(changes.map(({ file }) => relativePath(here, path.join(top, file))));
}

interface Change {
  /** From the top of the repository. */
  readonly file: string;
  readonly staged: boolean;
  readonly unstaged: boolean;
}

async function loadChanges(tools: Tools): Promise<Change[]> {
  const command = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'];
  const ended = await tools.tryGit(command);
  if (ended.code !== 0) throw failureOf(['git', ...command], ended);
  return ended.stdout
    .split('\0')
    .filter(Boolean)
    .map((line) => ({
      file: line.slice(3).replace(/\/$/, ''),
      staged: !/^[ ?]/.test(line),
      unstaged: line[1] !== ' ',
    }));
}

async function locate(tools: Tools, paths: readonly string[]) {
  const [top = '', mergeHead = '', prefix = ''] = (
    await tools.git(
      ...['rev-parse', '--path-format=absolute', '--show-toplevel'],
      ...['--git-path', 'MERGE_HEAD', '--show-prefix'],
    )
  ).split('\n');
  const here = path.join(top, prefix);
  const chosen = new Set(
    paths.map((file) => relativePath(top, path.resolve(here, file)).normalize()),
  );
  const isChosen = (file: string): boolean =>
    chosen.has(file.normalize()) || (file.includes('/') && isChosen(path.posix.dirname(file)));
  return { top, here, isChosen, isMerging: findStats(mergeHead) !== undefined };
}

/** Through standard input, since a command line has a limit. */
const tryGitOn = (tools: Tools, args: readonly string[], files: readonly string[]) =>
  tools.tryGit(
    [...args, '--pathspec-from-file=-', '--pathspec-file-nul'],
    undefined,
    files.map((file) => `:(top,literal)${file}\0`).join(''),
  );

const gitOn = async (tools: Tools, args: readonly string[], files: readonly string[]) =>
  outputOf(['git', ...args], await tryGitOn(tools, args, files));
