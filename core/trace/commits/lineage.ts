import { groupBy } from '../../base/collections';
import type { Task } from '../../specs/project';
import { similarity, wordingOf, wordsOf } from '../../specs/similarity';

/** A task as one version of its list has it. */
export interface Listed {
  readonly key: string | undefined;
  readonly title: string;
  /** Its parent's title, which tells one "Write tests" from the next. */
  readonly under: string;
  readonly isDone: boolean;
}

export function listedOf(tasks: readonly Task[]): Listed[] {
  const titles = new Map(tasks.map(({ entry }) => [entry?.key, entry?.title ?? '']));
  return tasks.map(({ entry, progress }) => ({
    key: entry?.key,
    title: wordingOf(entry?.title ?? ''),
    under: entry?.parent === undefined ? '' : wordingOf(titles.get(entry.parent) ?? ''),
    isDone: progress.status === 'done',
  }));
}

/** The least that a reworded task shares with its old title. */
const SAME_TASK = 0.6;

/** What each task was in an earlier version. Numbers move, so the words decide. */
export function pairTasks<Old extends Listed>(
  before: readonly Old[],
  after: readonly Listed[],
): Map<Listed, Old> {
  const pairs = new Map<Listed, Old>();
  const free = new Set(before);
  function pairBy(keyOf: (task: Listed) => unknown, fits?: (old: Old, now: Listed) => boolean) {
    const earlier = groupBy([...free], keyOf);
    const left = after.filter((now) => !pairs.has(now));
    for (const [key, alike] of groupBy(left, keyOf)) {
      const olds = earlier.get(key) ?? [];
      if (olds.length !== alike.length) continue;
      alike.forEach((now, at) => {
        const old = olds[at];
        if (old && (fits?.(old, now) ?? true) && free.delete(old)) pairs.set(now, old);
      });
    }
  }
  pairBy(({ under, title }) => `${under}\n${title}`);
  pairBy(({ title }) => title);
  pairBy(({ key = '', under, title }) => `${key}\n${under}\n${title}`);
  pairBy(
    ({ key }) => key,
    (old, now) =>
      old.under === now.under &&
      (now.title.startsWith(`${old.title} `) ||
        similarity(wordsOf(old.title), wordsOf(now.title)) >= SAME_TASK),
  );
  return pairs;
}
