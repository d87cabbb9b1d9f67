import path from 'node:path';
import { requireCommit } from '../../history/refs';
import { findStats, MAX_FILE_BYTES } from '../../host/files';
import { requireGit } from '../../session/guards';
import { openSession, type Caller } from '../../session/session';
import { findWhy } from '../../trace/why/why';
import { findAnyRoot } from '../../workspace/layout';
import type { Input } from '../contracts';
import { requireProjectPath } from './project-path';

export function why({ file: typed, line, text, all = false }: Input<'why'>, caller: Caller) {
  // A file may itself be named `notes:12`. A column or the end of a range is ignored.
  const [, name = typed, number] = findStats(path.resolve(caller.cwd, typed))
    ? []
    : (/^(.+?)(?::|#L)(\d+)(?:[:-]L?\d+)?:?$/s.exec(typed) ?? []);
  const home = findAnyRoot(caller.cwd);
  const own = findAnyRoot(path.dirname(path.resolve(caller.cwd, name)));
  // The file may be in a project below the working directory.
  const isBelow = own !== undefined && (home === undefined || own.startsWith(home + path.sep));
  const session = { ...openSession(isBelow ? { ...caller, cwd: own } : caller), cwd: caller.cwd };
  return findWhy(session, requireGit(session), {
    file: requireProjectPath(session, name),
    line: line ?? (number === undefined ? undefined : Number(number)),
    text,
    all,
  });
}

/** A commit's message, and what it did to one file. */
export async function showCommit({ commit, file }: Input<'why.commit'>, caller: Caller) {
  const git = requireGit(openSession(caller));
  const text = await git.text([
    ...['log', '-1', '--patch', '--sparse', '--full-history', '--no-color', '--no-ext-diff'],
    ...['--no-textconv', '--no-show-signature', '--no-follow', '--format=medium'],
    ...[await requireCommit(git, commit), '--', `:(literal)${file}`],
  ]);
  return { text: text.slice(0, MAX_FILE_BYTES) };
}
