import { groupBy } from '../../base/collections';
import { compareTaskIds, handleOf, isSpecId, parseTaskId, sortSpecIds } from '../../specs/ids';
import type { Catalog } from '../../specs/project';
import { EPICS, SPECS, TASKS } from '../../workspace/layout';
import type { Listing } from '../../workspace/snapshot';

export function buildCatalog(listing: Listing): Catalog {
  const found = new Map<string, Set<string>>();
  let previous = '';
  for (const path of listing.paths) {
    // A body follows its sidecar, and says nothing new.
    const stem = path.slice(0, path.lastIndexOf('.'));
    const owner = stem === previous ? undefined : ownerOf(path);
    previous = stem;
    if (!owner) continue;
    const tasks = found.get(owner.spec) ?? new Set();
    found.set(owner.spec, owner.task ? tasks.add(owner.task) : tasks);
  }
  const ids = sortSpecIds(found.keys());
  const inOrder = (tasks: Iterable<string> = []) => [...tasks].sort(compareTaskIds);
  return {
    tasksBySpec: new Map(ids.map((id) => [id, inOrder(found.get(id))])),
    byHandle: groupBy(ids, handleOf),
    specIdOf: (path) => ownerOf(path)?.spec,
  };
}

/** The spec, and the task if any, that a body or sidecar belongs to. */
export function ownerOf(path: string): { spec: string; task?: string } | undefined {
  const slash = path.lastIndexOf('/');
  const folder = path.slice(0, slash);
  const stem = path.slice(slash + 1, path.lastIndexOf('.'));
  if (folder === SPECS || folder === EPICS) return isSpecId(stem) ? { spec: stem } : undefined;
  const task = folder === TASKS ? parseTaskId(stem) : undefined;
  return task && isSpecId(task.spec) ? { spec: task.spec, task: stem } : undefined;
}
