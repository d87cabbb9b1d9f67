import path from 'node:path';
import { groupBy, unique } from '../../base/collections';
import { UsageError } from '../../base/errors';
import { counted, quote, shortCommit } from '../../base/prose';
import { fromTop } from '../../evidence/changed-since';
import { findStats } from '../../host/files';
import type { Git } from '../../host/git';
import { readProject, type Session } from '../../session/session';
import type { Project } from '../../specs/project';
import { loadFile } from '../../workspace/loose-files';
import { findNamedCitations } from '../citations/named-citations';
import { loadCommitLog, type CommitLog } from '../commits/commit-log';
import { loadTaskCommits } from '../commits/task-commits';
import { isInSpecFolder } from '../spec-files';
import { loadBlame, loadEarlier, type Blamed } from './blame';
import { describeLinks } from './describe';
import { linksOfCitations, linksOfCommit, withoutRepeats, type Link } from './links';
import { findNearCitations } from './near';

export interface WhyQuery {
  /** From the project root. */
  readonly file: string;
  /** From 1. */
  readonly line: number | undefined;
  /** An editor's unsaved text, which the line is counted in. */
  readonly text: string | undefined;
  readonly all: boolean;
}

/** What the history says. Citations may give links in any state. */
export type WhyState = 'linked' | 'unlinked' | 'uncommitted' | 'beyond-history';

/** The tasks, criteria, commits and decisions behind a file or a line, strongest first. */
export async function findWhy(session: Session, git: Git, query: WhyQuery) {
  const { file, line } = query;
  const { layout } = session;
  const { lines, contents, exists } = readSubject(layout.root, query);
  const [blamed = [], log, project] = await Promise.all([
    exists ? loadBlame(git, file, line, contents) : [],
    loadCommitLog(layout, git),
    // A turn of the event loop starts git, which then works while the folders are read.
    new Promise((resolve) => setImmediate(resolve)).then(() => readProject(session)),
  ]);
  const written = blamed.flatMap(({ commit }) => commit ?? []);
  const ids = unique([...written, ...(line === undefined ? commitsChanging(log, file) : [])]);
  if (!exists && ids.length === 0) throw new UsageError(`${file} does not exist.`);

  const linksOf = (commits: readonly string[]) => loadLinks(project, git, log, commits, file);
  const history = await linksOf(ids);
  const named = isInSpecFolder(project, file)
    ? []
    : findNamedCitations(project, lines.join('\n'), file);
  const cited = linksOfCitations(project, findNearCitations(lines, line, named), history);
  const state = stateOf(log, ids, history);
  const [last] = blamed;
  const toRoot = fromTop(project);
  // A fix of a typo hides the commit that explains the line.
  const earlier =
    state === 'unlinked' && line !== undefined && last?.commit
      ? await linksOf(await loadEarlier(git, last.commit, toRoot(last.path), last.line))
      : [];
  const paths = new Map(blamed.map((each) => [each.commit, toRoot(each.path)]));
  return {
    root: layout.root,
    file,
    line: line ?? null,
    state,
    note: noteOf(state, query, last, log, ids),
    ...describeLinks(withoutRepeats([...cited, ...history]), withoutRepeats(earlier), {
      log,
      all: query.all,
      blamed: line === undefined ? undefined : last?.commit,
      name: path.posix.basename(file),
      pathIn: (commit) => paths.get(commit) ?? file,
    }),
  };
}

function readSubject(root: string, { file, line, text }: WhyQuery) {
  if (findStats(path.join(root, file))?.isDirectory())
    throw new UsageError(
      `${file || '.'} is a folder. Name a file, or run "specrill impact" on it.`,
    );
  const saved = loadFile(root, file);
  const lines = (text ?? saved?.text ?? '').split('\n');
  const count = lines.length - (lines.at(-1) === '' ? 1 : 0);
  if (line !== undefined && !saved) throw new UsageError(`${file} does not exist.`);
  // Git can still blame a file that we cannot read.
  const isCounted = text !== undefined || !saved?.problem;
  if (line !== undefined && (line < 1 || (isCounted && line > count)))
    throw new UsageError(`${file} has ${counted(count, 'line')}, so there is no line ${line}.`);
  // An editor leaves the byte order mark out of its text.
  const contents = text && saved?.bom ? `\uFEFF${text}` : text;
  return { lines, contents: contents === '' ? '\n' : contents, exists: saved !== undefined };
}

/** Newest first. Later work may have replaced every line that they wrote. */
const commitsChanging = (log: CommitLog, file: string) =>
  log
    .touched()
    .flatMap(([{ id }, { files }]) => (files.includes(file) ? [id] : []))
    .reverse();

/** In the order of `ids`. Where a shallow clone ends, a commit is blamed for all that came before it. */
async function loadLinks(
  project: Project,
  git: Git,
  log: CommitLog,
  ids: readonly string[],
  file: string,
): Promise<Link[]> {
  const wanted = new Set(ids.filter((id) => !log.cut.includes(id)));
  const commits = new Map(
    log.commits.filter(({ id }) => wanted.has(id)).map((each) => [each.id, each]),
  );
  const { links } = await loadTaskCommits(project, git, {
    log: Promise.resolve(log),
    only: ({ id }) => wanted.has(id),
  });
  const owners = groupBy(links, ({ commit }) => commit.id);
  return ids.flatMap((id) => {
    const commit = commits.get(id);
    return commit ? linksOfCommit(project, commit, owners.get(id) ?? [], file) : [];
  });
}

function stateOf(log: CommitLog, ids: readonly string[], history: readonly Link[]): WhyState {
  if (history.length > 0) return 'linked';
  if (ids.length === 0) return 'uncommitted';
  const known = new Set(log.commits.map(({ id }) => id));
  return ids.some((id) => log.cut.includes(id) || !known.has(id)) ? 'beyond-history' : 'unlinked';
}

function noteOf(
  state: WhyState,
  { line }: WhyQuery,
  last: Blamed | undefined,
  log: CommitLog,
  ids: readonly string[],
): string | null {
  const subject = line === undefined ? 'This file' : 'This line';
  const isCut = ids.some((id) => log.cut.includes(id));
  const deepen = 'Run "git fetch --unshallow" to get the rest.';
  switch (state) {
    case 'linked':
      return isCut
        ? `Part of this file is older than this shallow clone's history. ${deepen}`
        : null;
    case 'uncommitted':
      return `${subject} is not committed yet.`;
    case 'beyond-history':
      return isCut
        ? `${subject} goes back to where this shallow clone's history ends. ${deepen}`
        : `${subject} is older than the ${counted(log.commits.length, 'commit')} that Specrill has read.`;
    case 'unlinked':
      return line !== undefined && last?.commit
        ? `This line comes from ${shortCommit(last.commit)} ${quote(last.subject)}, which belongs to no task.`
        : 'No commit that changed this file belongs to a task.';
  }
}
