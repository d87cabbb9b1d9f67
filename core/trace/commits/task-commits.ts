import path from 'node:path';
import { groupBy, unique } from '../../base/collections';
import { ifGitFails, type Git } from '../../host/git';
import type { Project, Task } from '../../specs/project';
import { findTask } from '../../specs/resolve';
import { findCitedCommits } from './cited-commits';
import { loadCommitLog, NO_COMMITS, type CommitLog } from './commit-log';
import type { LoggedCommit } from './read-commits';
import { hashesOf, loadAllHashes } from './task-evidence';
import { isSpecMaterial } from '../spec-files';
import { loadTicks } from './ticks';

/** How a commit is known to belong to a task. */
export type Via = 'evidence' | 'message' | 'summary' | 'tick' | 'listed';

export interface TaskCommit {
  readonly task: Task;
  readonly commit: LoggedCommit;
  /** The strongest of the ways that hold. */
  readonly via: Via;
  /** Its message names the task only in passing: not in the subject, nor in a `Task:` line. Or it only added the task's list. */
  readonly inPassing: boolean;
  /** What the commit changed, from the project root and by today's names, without our own records. */
  readonly files: readonly string[];
}

export interface TaskCommits {
  readonly log: CommitLog;
  /** Oldest commit first, and for one commit the strongest first. */
  readonly links: readonly TaskCommit[];
  readonly byTask: ReadonlyMap<Task, readonly TaskCommit[]>;
}

export const NO_TASK_COMMITS: TaskCommits = { log: NO_COMMITS, links: [], byTask: new Map() };

interface Options {
  /** Naming the tasks of interest saves reading the others. */
  readonly tasks?: readonly Task[];
  /** So does naming the commits of interest, given with the files that they changed. */
  readonly only?: (commit: LoggedCommit, files: readonly string[]) => boolean;
  /** One that was started earlier. */
  readonly log?: Promise<CommitLog>;
}

/** The commits behind HEAD that belong to each task. Empty without git. */
export async function loadTaskCommits(
  project: Project,
  git: Git | undefined,
  { tasks, only = () => true, ...options }: Options = {},
): Promise<TaskCommits> {
  if (!git) return NO_TASK_COMMITS;
  const { layout } = project.snapshot;
  const log = await (options.log ?? loadCommitLog(layout, git)).catch(ifGitFails(NO_COMMITS));
  const commits = log.touched().filter(([commit, { files }]) => only(commit, files));
  if (commits.length === 0) return { ...NO_TASK_COMMITS, log };

  const written = tasks?.flatMap(hashesOf) ?? (await loadAllHashes(project));
  const cited = await findCitedCommits(
    layout,
    git,
    log,
    written.map(({ hash }) => hash),
  );
  const evidence = groupBy(
    written.flatMap(({ task, hash }) => cited.get(hash)?.map((commit) => ({ task, commit })) ?? []),
    ({ commit }) => commit,
  );

  const lists = commits.flatMap(([, touched]) => touched.lists.map((list) => list.path));
  const ticks = groupBy(await loadTicks(project, git, log, new Set(lists)), ({ commit }) => commit);
  const ticked = ({ id }: LoggedCommit, isNew: boolean) =>
    (ticks.get(id) ?? []).flatMap(({ task, cameTicked }) => (cameTicked === isNew ? [task] : []));

  const wanted = tasks && new Set(tasks);
  // The number that a message gives a listed task may since have gone to another.
  const named = (ids: readonly string[]) =>
    ids.map((id) => findTask(project, id)).filter((task) => !task?.entry);

  const links = commits.flatMap(([commit, touched]) => {
    const summarised = touched.summaries.map((file) =>
      project.task(path.posix.basename(file, '.md')),
    );
    const ways = [
      ['evidence', false, evidence.get(commit)?.map(({ task }) => task) ?? []],
      ['message', false, named(commit.claimed)],
      ['summary', false, summarised],
      ['tick', false, ticked(commit, false)],
      ['message', true, named(commit.mentioned)],
      ['listed', true, ticked(commit, true)],
    ] as const;
    const found = new Map<Task, TaskCommit>();
    let files: string[] | undefined;
    for (const [via, inPassing, owners] of ways)
      for (const task of owners) {
        if (!task || found.has(task) || !(wanted?.has(task) ?? task.spec.exists)) continue;
        files ??= touched.files.filter((file) => !isSpecMaterial(project, file));
        found.set(task, { task, commit, via, inPassing, files });
      }
    return [...found.values()];
  });
  return { log, links, byTask: groupBy(links, ({ task }) => task) };
}

/** The files that a task's commits changed, by today's names. Some may since have been deleted. */
export const filesOfTask = ({ byTask }: TaskCommits, task: Task): string[] =>
  unique((byTask.get(task) ?? []).flatMap(({ files }) => files));
