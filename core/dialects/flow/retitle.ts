import { replace } from '../../base/edits';
import { Refusal } from '../../base/errors';
import { requireLine } from '../../base/prose';
import { handleOf, isNativeId } from '../../specs/ids';
import type { Spec, Task } from '../../specs/project';
import { slugOf } from '../../specs/slug';
import { wholeText, writeEdits, type Write } from '../../store/write';
import { SPECS, TASKS } from '../../workspace/layout';
import type { SourceFile } from '../../workspace/source-file';
import { dependencyKey } from './edges';
import { SPEC_DEFAULTS, updateSpec, updateTask } from './record-plans';
import { specRecordOf, taskRecordOf } from './sidecars';

/** A native spec's id follows its title, so its files move and whatever depends on it is rewritten. */
export function planRetitle(
  spec: Spec,
  typed: string,
  checkpoint: SourceFile | undefined,
  now: string,
) {
  const title = requireLine('title', typed);
  const id =
    isNativeId(spec.id) && !spec.issue?.identifier
      ? `${handleOf(spec.id)}-${slugOf(title)}`
      : spec.id;
  if (id === spec.id)
    return { id, title, moved: 0, writes: [updateSpec(spec, now, { title }, SPEC_DEFAULTS)] };
  if (spec.project.entry(id))
    throw new Refusal('spec-exists', `${id} exists already.`, 'Choose another title.');

  const renamed = (name: string) =>
    name === spec.id || name.startsWith(`${spec.id}.`) ? id + name.slice(spec.id.length) : name;
  const dependents = spec.project.specs.filter(
    (other) => other !== spec && other.edges.some(({ target }) => target === spec),
  );
  const tasks = spec.project.specs
    .flatMap((each) => each.tasks)
    .filter((task) => task.spec === spec || task.edges.some(({ target }) => target?.spec === spec));
  const changed = [
    updateSpec(spec, now, { id, title, spec_path: `${SPECS}/${id}.md` }, SPEC_DEFAULTS),
    ...dependents.map((other) =>
      updateSpec(other, now, {
        depends_on_epics: specRecordOf(other)?.depends_on_epics?.map(renamed),
      }),
    ),
    ...tasks.flatMap((task) => rewriteTask(task, renamed, now)),
  ];

  const moving = [
    spec.body,
    spec.sidecar,
    checkpoint,
    ...spec.tasks.flatMap(({ body, sidecar, state }) => [body, sidecar, state]),
  ].filter((file) => file !== undefined);
  const moves = moving.flatMap((file): Write[] => {
    const before = wholeText(file);
    const at = file.path.lastIndexOf(spec.id);
    const after = changed.find(({ path }) => path === file.path)?.after ?? before;
    return [
      {
        path: file.path.slice(0, at) + id + file.path.slice(at + spec.id.length),
        before: null,
        after,
      },
      { path: file.path, before, after: null },
    ];
  });
  return {
    id,
    title,
    moved: moving.length,
    writes: [...moves, ...changed.filter(({ path }) => !moving.some((file) => file.path === path))],
  };
}

function rewriteTask(task: Task, renamed: (name: string) => string, now: string): Write[] {
  const key = dependencyKey(task);
  const id = renamed(task.id);
  const own =
    id === task.id ? {} : { id, spec: renamed(task.spec.id), spec_path: `${TASKS}/${id}.md` };
  const required = task.edges.filter(
    ({ origin, written }) => origin === 'requires' && renamed(written) !== written,
  );
  return [
    ...(task.sidecar
      ? [updateTask(task, now, { ...own, [key]: taskRecordOf(task)?.[key]?.map(renamed) })]
      : []),
    ...(task.body && required.length > 0
      ? [
          writeEdits(
            task.body,
            required.map((edge) => replace(edge.span(), renamed(edge.written))),
          ),
        ]
      : []),
  ];
}
