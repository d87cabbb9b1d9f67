import { groupBy, unique } from '../../base/collections';
import { openCache } from '../../history/cache';
import { loadBlobs } from '../../history/file-log';
import type { Git } from '../../host/git';
import type { Project, Spec, Task } from '../../specs/project';
import { specWith } from '../spec-files';
import type { CommitLog } from './commit-log';
import { listedOf, pairTasks, type Listed } from './lineage';
import type { ListChange } from './read-commits';

export interface Tick {
  readonly task: Task;
  readonly commit: string;
  /** The commit added the list with the box ticked, so the work may have been done in another. */
  readonly cameTicked: boolean;
}

/** A task in its latest words, with each commit that ticked it. */
interface Followed extends Listed {
  readonly ticks: Omit<Tick, 'task'>[];
}

type Version = ListChange & { readonly commit: string };
type Known = Record<string, { stamp: string; tasks: Followed[]; gone: Followed[] }>;

/** The ticks in the lists that these commits changed. It starts git once, and not at all with a cache. */
export async function loadTicks(
  project: Project,
  git: Git,
  log: CommitLog,
  paths: ReadonlySet<string>,
): Promise<Tick[]> {
  const versions = log
    .touched()
    .flatMap(([{ id }, { lists }]) => lists.map((change) => ({ ...change, commit: id })));
  const lists = [...groupBy(versions, ({ path }) => path)].flatMap(([path, own]) => {
    const spec = paths.has(path) && project.spec(project.catalog.specIdOf(path) ?? '');
    const stamp = `${own.length} ${own[0]?.commit ?? ''} ${own.at(-1)?.commit ?? ''}`;
    return spec ? [{ path, own, spec, stamp }] : [];
  });
  if (lists.length === 0) return [];

  const cache = openCache<Known>(project.snapshot.layout, 'ticks');
  const known = cache.read('') ?? {};
  const unread = lists.filter(({ path, stamp }) => known[path]?.stamp !== stamp);
  const ids = unread.flatMap(({ own }) => own.flatMap(({ before, after }) => [before, after]));
  const blobs = await loadBlobs(git, unique(ids).filter(isBlob));
  for (const { path, own, spec, stamp } of unread)
    known[path] = { stamp, ...follow(own, (id) => readList(spec, path, blobs.get(id))) };
  if (unread.length > 0) await cache.write('', known);

  return lists.flatMap(({ path, spec }) => {
    const now = listedOf(spec.tasks);
    const pairs = pairAgain(known[path]?.tasks ?? [], known[path]?.gone ?? [], now);
    return spec.tasks.flatMap((task, at) =>
      (pairs.get(now[at] as Listed)?.ticks ?? []).map((tick) => ({ ...tick, task })),
    );
  });
}

const isBlob = (id: string) => !/^0+$/.test(id);

const readList = (spec: Spec, path: string, bytes: Buffer | undefined) =>
  listedOf((bytes && specWith(spec, path, bytes.toString()))?.tasks ?? []);

/** Versions of one task share their `ticks`, so a tick on a branch is still its own after the merge. */
function follow(versions: readonly Version[], read: (blob: string) => Listed[]) {
  const byBlob = new Map<string, Followed[]>();
  const latest = new Map<Followed['ticks'], Followed>();
  let tasks: Followed[] = [];
  const gone = (present: readonly Followed[]) => {
    const here = new Set(present.map(({ ticks }) => ticks));
    return [...latest.values()].filter(({ ticks }) => ticks.length > 0 && !here.has(ticks));
  };
  const carry = (from: readonly Followed[], others: readonly Followed[], blob: string) => {
    const now = read(blob);
    const pairs = pairAgain(from, others, now);
    return now.map((task) => ({ ...task, ticks: pairs.get(task)?.ticks ?? [] }));
  };
  for (const { before, after, commit } of versions) {
    const cameTicked = !isBlob(before);
    if (cameTicked) latest.clear();
    // A version that no commit made is a merge's.
    const old = cameTicked ? [] : (byBlob.get(before) ?? carry(tasks, gone(tasks), before));
    const wasDone = new Set(old.flatMap(({ isDone, ticks }) => (isDone ? [ticks] : [])));
    tasks = carry(old, [], after);
    for (const task of tasks) {
      if (task.isDone && !wasDone.has(task.ticks)) task.ticks.push({ commit, cameTicked });
      latest.set(task.ticks, task);
    }
    byBlob.set(before, old).set(after, tasks);
  }
  return { tasks, gone: gone(tasks) };
}

/** A task that the last version lacks may come from a merged branch, and is known by its words alone. */
function pairAgain(last: readonly Followed[], gone: readonly Followed[], now: readonly Listed[]) {
  const pairs = pairTasks(last, now);
  for (const task of now) {
    const old = gone.find(({ title, under }) => title === task.title && under === task.under);
    if (old && !pairs.has(task)) pairs.set(task, old);
  }
  return pairs;
}
