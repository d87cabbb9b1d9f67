import { unique } from '../../base/collections';
import { loadBlobs } from '../../history/file-log';
import type { Git } from '../../host/git';
import type { Project, Task } from '../../specs/project';
import { doneSummary } from '../../specs/task-body';
import { SourceFile } from '../../workspace/source-file';
import { DIFF_TREE } from '../changed-since';
import { loadSummaryBranches } from './summary-branches';
import { loadWorkCommits, netChanges, type FileChange, type WorkCommit } from './work-commits';
import type { WorkFacts } from './work-gaps';

/** Of a larger change, this many files are read. */
const MAX_READ = 50;

/** By task id. Five git calls for any number of tasks, and up to five more if some work is in doubt. */
export async function loadWorkFacts(
  project: Project,
  git: Git,
  tip: string,
  cited: ReadonlyMap<Task, readonly string[]>,
): Promise<Map<string, WorkFacts>> {
  const byId = new Map([...cited].map(([{ id }, hashes]) => [id, hashes]));
  const commits = await loadWorkCommits(project, git, tip, byId);
  const works = [...cited.keys()].map((task) => workOf(task, commits));
  const blobAt = await loadBlobIds(git, tip, unique(works.flatMap(pathsOf)));
  const isUndone = ({ changes }: Work) =>
    changes.length > 0 && changes.every(({ path, before }) => blobAt.get(path) === before);
  const doubted = works.filter((work) => work.lost.length > 0 || isUndone(work));
  // Finding renames compares the whole repository, so it is left for work that has lost a file.
  const vanished = doubted.filter(({ changes }) =>
    changes.some(({ path, before }) => !before && !blobAt.get(path)),
  );
  const untraced = works.flatMap(({ task, own }) =>
    own.length === 0 && task.isSummaryElsewhere ? task : [],
  );
  const [renamed, branches, summaryBranches] = await Promise.all([
    loadRenamed(git, tip, vanished),
    loadBranches(git, unique(doubted.flatMap(({ outside }) => outside.slice(-1)))),
    loadSummaryBranches(git, tip, untraced),
  ]);
  // A file that is back under the name that the work took from it has not moved on.
  const movedTo = ({ own }: Work, path: string) => {
    const to = renamed.get(path);
    return netChanges(own).some((change) => change.path === to?.path) ? undefined : to;
  };
  const blobNow = (work: Work, path: string) => movedTo(work, path)?.blob ?? blobAt.get(path) ?? '';
  const summaryAt = ({ task }: Work) => `${tip}:./${task.body?.path ?? ''}`;
  const wanted = doubted.flatMap((work) => [
    summaryAt(work),
    ...work.changes
      .slice(0, MAX_READ)
      .flatMap(({ path, before, after }) => [before, after, blobNow(work, path)]),
  ]);
  const blobs = await loadBlobs(git, unique(wanted.filter(Boolean)));
  const textOf = (id = '') => blobs.get(id)?.toString() ?? '';
  const contentOf = (work: Work): WorkFacts['content'] => {
    if (!doubted.includes(work)) return 'present';
    if (isUndone(work) && !work.changes.some(({ path }) => movedTo(work, path))) return 'undone';
    if (work.changes.every(({ path, after }) => blobNow(work, path) === after)) return 'present';
    return survivalOf(
      work.changes.slice(0, MAX_READ).map(({ path, before, after }) => ({
        before: textOf(before),
        after: textOf(after),
        now: textOf(blobNow(work, path)),
      })),
    );
  };
  return new Map(
    works.map((work) => [
      work.task.id,
      {
        cited: cited.get(work.task) ?? [],
        found: work.own.length > 0,
        outside: work.outside,
        revertedBy: work.lost.find(({ revertedBy }) => revertedBy)?.revertedBy,
        content: contentOf(work),
        summaryInHead: doneSummary(SourceFile.of('task.md', textOf(summaryAt(work)))) !== '',
        branch: branches.get(work.outside.at(-1) ?? '') ?? summaryBranches.get(work.task),
      },
    ]),
  );
}

type Work = ReturnType<typeof workOf>;

/** The changes to look for: those of its lost commits, else all of them. */
function workOf(task: Task, commits: ReadonlyMap<string, readonly WorkCommit[]>) {
  const own = commits.get(task.id) ?? [];
  const others = task.spec.tasks.flatMap(({ id }) =>
    id === task.id ? [] : (commits.get(id) ?? []),
  );
  const later = others.flatMap(({ changes }) => changes);
  // Another task may take out what this one put in, such as a scaffold.
  const isReplaced = ({ path, before, after }: FileChange) =>
    later.some((next) => next.path === path && next.after === before && next.before === after);
  const stray = own.filter(({ isOutside, revertedBy }) => isOutside || revertedBy);
  const missed = netChanges(stray).filter((change) => !isReplaced(change));
  const lost = missed.length > 0 ? stray : [];
  return {
    task,
    own,
    lost,
    outside: lost.filter(({ isOutside }) => isOutside).map(({ id }) => id),
    changes: missed.length > 0 ? missed : netChanges(own).filter((change) => !isReplaced(change)),
  };
}

const pathsOf = ({ changes }: Work) => changes.map(({ path }) => path);

/** Goes by the lines that were added, and where there are none, by those that were removed. */
export function survivalOf(
  files: readonly { before: string; after: string; now: string }[],
): WorkFacts['content'] {
  const linesOf = (text: string) =>
    new Set(text.split('\n').flatMap((line) => line.replace(/\s+/g, '') || []));
  const sets = files.map(({ before, after, now }) => ({
    before: linesOf(before),
    after: linesOf(after),
    now: linesOf(now),
  }));
  const added = sets.flatMap(({ before, after, now }) =>
    [...after].filter((line) => !before.has(line)).map((line) => now.has(line)),
  );
  const removed = sets.flatMap(({ before, after, now }) =>
    [...before].filter((line) => !after.has(line)).map((line) => !now.has(line)),
  );
  const lines = added.length > 0 ? added : removed;
  const kept = lines.filter(Boolean).length;
  return 2 * kept >= lines.length ? 'present' : kept > 0 ? 'partly' : 'gone';
}

/** The empty id for a file that the commit lacks. */
async function loadBlobIds(git: Git, tip: string, paths: readonly string[]) {
  const query = paths.map((path) => `${tip}:${path}\n`).join('');
  const lines = query ? (await git.text(['cat-file', '--batch-check'], query)).split('\n') : [];
  return new Map(
    paths.map((path, index) => [path, /^([0-9a-f]+) \w+ \d+$/.exec(lines[index] ?? '')?.[1] ?? '']),
  );
}

/** The files that some work added, and that the tip has under another name. */
async function loadRenamed(
  git: Git,
  tip: string,
  works: readonly Work[],
): Promise<Map<string, { path: string; blob: string }>> {
  const added = new Set(
    works.flatMap(({ changes }) => changes.flatMap(({ path, before }) => (before ? [] : path))),
  );
  const pairs = works.flatMap(({ own, changes }) =>
    changes.some(({ path }) => added.has(path)) ? `${tip} ${own.at(-1)?.id ?? tip}\n` : [],
  );
  if (pairs.length === 0) return new Map();
  const output = await git.text(
    [...DIFF_TREE, '--raw', '--no-abbrev', '--find-renames', '--diff-filter=R', '--no-commit-id'],
    pairs.join(''),
  );
  return new Map(
    [...output.matchAll(/ (\w+) R\d+\0([^\0]+)\0([^\0]+)\0/g)].flatMap(
      ([, blob = '', from = '', path = '']) =>
        added.has(from) ? [[from, { path, blob }] as const] : [],
    ),
  );
}

async function loadBranches(git: Git, commits: readonly string[]): Promise<Map<string, string>> {
  if (commits.length === 0) return new Map();
  const refs = ['--refs=refs/heads/*', '--refs=refs/remotes/*', '--exclude=*/HEAD'];
  const names = (await git.text(['name-rev', '--name-only', ...refs, ...commits])).split('\n');
  return new Map(
    commits.flatMap((commit, index) => {
      const name = names[index]?.replace(/^remotes\/|[~^].*/g, '');
      return name && name !== 'undefined' ? [[commit, name] as const] : [];
    }),
  );
}
