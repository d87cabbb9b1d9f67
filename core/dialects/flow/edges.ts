import { removeEntry } from '../../formats/frontmatter';
import { appendElement, locateValue, removeElement, treeOf } from '../../formats/json';
import type { Edge, Spec, Task } from '../../specs/project';
import { findTask } from '../../specs/resolve';
import { linksOf } from '../../specs/task-body';
import type { SourceFile } from '../../workspace/source-file';
import { specRecordOf, taskRecordOf } from './sidecars';

export const readSpecEdges = (spec: Spec): Edge<Spec>[] =>
  sidecarEdges(spec.sidecar, 'depends_on_epics', specRecordOf(spec)?.depends_on_epics, (id) =>
    spec.project.spec(id),
  );

/** Old sidecars say `deps`. */
export const dependencyKey = (task: Task): 'depends_on' | 'deps' =>
  !taskRecordOf(task)?.depends_on && taskRecordOf(task)?.deps ? 'deps' : 'depends_on';

/** The sidecar's list, whose ids flowctl does not resolve, and then `requires:`, whose ids we do. */
export function readTaskEdges(task: Task): Edge<Task>[] {
  const { project } = task.spec;
  const key = dependencyKey(task);
  const listed = sidecarEdges(task.sidecar, key, taskRecordOf(task)?.[key], (id) =>
    project.task(id),
  );
  const { body } = task;
  const field = linksOf(body).requires;
  if (!body || !field) return listed;
  const required = field.entries.map((entry): Edge<Task> => ({
    written: entry.text,
    target: findTask(project, entry.text, task.spec),
    origin: 'requires',
    file: body,
    span: () => entry,
    removal: () => body.edit([removeEntry(body.text, field, entry)]),
  }));
  return [...listed, ...required];
}

function sidecarEdges<T>(
  file: SourceFile | undefined,
  key: string,
  ids: readonly string[] | null | undefined,
  find: (id: string) => T | undefined,
): Edge<T>[] {
  if (!file) return [];
  return (ids ?? []).map((written, index) => ({
    written,
    target: find(written),
    origin: 'sidecar',
    file,
    span: () => locateValue(file.text, [key, index], file.derive(treeOf)),
    removal: () => file.edit(removeElement(file.text, [key], index, file.derive(treeOf))),
  }));
}

/** The ids in the sidecar's own list. */
export const listedDependencies = (task: Task): string[] =>
  taskRecordOf(task)?.[dependencyKey(task)] ?? [];

/** That list's name and place, and the edit that adds to it. */
export function dependencyListOf(task: Task, sidecar: SourceFile) {
  const key = dependencyKey(task);
  const tree = sidecar.derive(treeOf);
  return {
    key,
    span: locateValue(sidecar.text, [key], tree),
    add: (id: string) => sidecar.edit(appendElement(sidecar.text, key, id, tree)),
  };
}
