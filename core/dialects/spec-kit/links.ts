import { findSpan, spanAt } from '../../base/text';
import type { Link, Spec } from '../../specs/project';
import type { SourceFile } from '../../workspace/source-file';
import type { FolderSpec } from '../folders/folder-spec';
import { citedIdsOf, type CitedId } from './citations';

/** Only a task's ids must exist. Elsewhere they are prose, which may speak of anything. */
export function readLinks(spec: FolderSpec): Link[] {
  return [spec.file('tasks.md'), spec.file('plan.md'), spec.body].flatMap((file) =>
    file ? linksIn(spec, file) : [],
  );
}

function linksIn(home: FolderSpec, file: SourceFile): Link[] {
  const tasks = home.tasks.flatMap((task) =>
    task.entry.file === file ? [{ ...task.entry.span, task }] : [],
  );
  const defined = file === home.body ? [...home.criteria.all, ...home.groups] : [];
  const definitions = new Set(defined.map(({ idSpan }) => idSpan.end));
  const links = new Map<CitedId | undefined, Link[]>();
  for (const cited of citedIdsOf(file)) {
    const spec = findOwner(home, cited);
    if (!spec || definitions.has(cited.span.end)) continue;
    const task = findSpan(tasks, cited.span.start)?.task;
    // Stories in a layout that cannot be read are not known to be missing.
    const isUnread = cited.id.startsWith('US') && spec.groups.length === 0;
    const shared = { file, spec, task, isLoose: cited.isLoose || !task || isUnread };
    const from = links.get(cited.from)?.at(-1);
    links.set(
      cited,
      meaningsOf(spec, cited).map((each) => ({ ...each, ...shared, from })),
    );
  }
  return [...links.values()].flat();
}

/** Nothing, if the spec that it names is not here or its number is used twice. */
function findOwner(home: Spec, { owner }: CitedId): Spec | undefined {
  const isNamed = (id: string) => id === owner || id.startsWith(`${owner}-`);
  if (owner === undefined || isNamed(home.id)) return home;
  const [only, other] = [...home.project.catalog.tasksBySpec.keys()].filter(isNamed);
  return only === undefined || other !== undefined ? undefined : home.project.spec(only);
}

/** `FR-002b` can be a clause of FR-002, `FR-006-007` two ids, and `FR-001` short for `FR-011-001`. */
function meaningsOf(spec: Spec, { id, span }: CitedId): Pick<Link, 'id' | 'span'>[] {
  const known = spec.derive(idsByShortForm);
  const find = (written: string) =>
    spec.criteria.byId.has(written)
      ? written
      : (known.get(unpadded(written)) ?? known.get(unpadded(written).replace(/[a-z]$/, '')));
  const whole = find(id);
  if (whole) return [{ id: whole, span }];
  const [, prefix = '', one = '', two = ''] = /^(\w+-)(\d+)-(\w+)$/.exec(id) ?? [];
  const first = span.end - span.start === id.length ? find(prefix + one) : undefined;
  if (!first || /\d-\d/.test(first)) return [{ id, span }];
  return [
    { id: first, span: spanAt(span.start, prefix.length + one.length) },
    { id: find(prefix + two) ?? prefix + two, span: spanAt(span.end - two.length, two.length) },
  ];
}

const unpadded = (id: string) => id.replace(/(?<=\D)0+(?=\d)/g, '');

function idsByShortForm({ criteria, groups }: Spec): Map<string, string> {
  const ids = [...criteria.all, ...groups].map(({ id }) => id).reverse();
  const forms = [
    // Where only FR-008a and FR-008b exist, FR-008 leads to the first.
    (id: string) => id.replace(/[a-z]$/, ''),
    (id: string) => id.replace(/-\d+(?=-)/, ''),
    (id: string) => id,
  ];
  return new Map(forms.flatMap((form) => ids.map((id) => [unpadded(form(id)), id] as const)));
}
