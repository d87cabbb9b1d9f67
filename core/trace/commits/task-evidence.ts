import { evidenceCommits } from '../../evidence/commits';
import { openCache } from '../../history/cache';
import type { Project, Task } from '../../specs/project';
import { stampOf } from '../../workspace/loose-files';

export interface WrittenHash {
  readonly task: Task;
  readonly hash: string;
}

export const hashesOf = (task: Task): WrittenHash[] =>
  evidenceCommits(task).map((hash) => ({ task, hash }));

/** The hashes in every task's evidence. A task is read again only when its files have changed. */
export async function loadAllHashes(project: Project): Promise<WrittenHash[]> {
  const cache = openCache<Record<string, readonly [stamp: string, ...hashes: string[]]>>(
    project.snapshot.layout,
    'task-evidence',
  );
  const entries = cache.read('') ?? {};
  const learnt: typeof entries = {};
  const tasks = [...project.catalog.tasksBySpec.keys()].flatMap((id) => {
    const spec = project.entry(id);
    return spec?.supports('records') ? spec.tasks : [];
  });
  const written = tasks.flatMap((task) => {
    const stamp = stampOf(
      project.root,
      [task.body, task.state].filter((file) => file !== undefined),
    );
    const known = entries[task.id];
    if (known && known[0] === stamp) return known.slice(1).map((hash) => ({ task, hash }));
    const found = hashesOf(task);
    if (stamp) learnt[task.id] = [stamp, ...found.map(({ hash }) => hash)];
    return found;
  });
  if (Object.keys(learnt).length > 0) await cache.write('', { ...entries, ...learnt });
  return written;
}
