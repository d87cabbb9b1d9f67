import { groupBy } from '../../base/collections';
import { listed } from '../../base/prose';
import { removeEntry, type ListEntry, type ListField } from '../../formats/frontmatter';
import type { Spec, Task } from '../../specs/project';
import { linksOf } from '../../specs/task-body';
import type { SourceFile } from '../../workspace/source-file';
import type { Fix, Related } from '../engine/rule';

/** One entry of one task's `satisfies`. */
export interface Link {
  readonly task: Task;
  readonly file: SourceFile;
  readonly field: ListField;
  readonly entry: ListEntry;
}

export const satisfiesLinks = (spec: Spec): readonly Link[] => spec.derive(readLinks);

function readLinks(spec: Spec): Link[] {
  return spec.tasks.flatMap((task) => {
    const { body: file } = task;
    const field = linksOf(file).satisfies;
    return file && field ? field.entries.map((entry) => ({ task, file, field, entry })) : [];
  });
}

/** In the order of the tasks. */
export function linksTo(spec: Spec, ids: readonly string[]): readonly Link[] {
  const [only] = ids;
  if (only !== undefined && ids.length === 1) return spec.derive(linksById).get(only) ?? [];
  const wanted = new Set(ids);
  return satisfiesLinks(spec).filter(({ entry }) => wanted.has(entry.text));
}

const linksById = (spec: Spec) => groupBy(satisfiesLinks(spec), ({ entry }) => entry.text);

export const relatedLink = ({ task, file, entry }: Link): Related => ({
  file,
  span: entry,
  message: `${task.shortId} satisfies ${entry.text}`,
});

/** "Task fn-1.2 satisfies", "Tasks fn-1.2 and fn-1.3 satisfy". */
export function whoSatisfies(links: readonly Link[]): string {
  const ids = [...new Set(links.map(({ task }) => task.id))];
  return ids.length === 1 ? `Task ${listed(ids)} satisfies` : `Tasks ${listed(ids)} satisfy`;
}

export const removeLink = ({ file, field, entry }: Link): Fix => ({
  title: `Remove ${entry.text} from satisfies`,
  safe: false,
  changes: [file.edit([removeEntry(file.text, field, entry)])],
});
