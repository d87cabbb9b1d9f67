import { isRecord, unique } from '../../../base/collections';
import { replace } from '../../../base/edits';
import type { Spec, Task } from '../../../specs/project';
import { fieldsOf, type Fields } from '../../../store/record-write';
import { wholeText, writeEdits, type Write } from '../../../store/write';
import { SPECS, TASKS } from '../../../workspace/layout';
import { loadFile } from '../../../workspace/loose-files';
import type { SourceFile } from '../../../workspace/source-file';
import { dependencyKey } from '../edges';
import { SPEC_DEFAULTS, updateSpec, updateTask } from '../record-plans';
import { formerIdsOf, readSpecSidecar, specRecordOf, taskRecordOf } from '../sidecars';
import { renameTaskEvidence } from './evidence-folder';

/** A write after which the file is at `to`. */
export interface Rewrite extends Write {
  readonly to: string;
}

/** Moves a spec's files to a new id, and rewrites its sidecars and whatever depends on it. */
export function planNewId(spec: Spec, id: string, fields: Fields, now: string): Rewrite[] {
  const renamed = (name: string) =>
    name === spec.id || name.startsWith(`${spec.id}.`) ? id + name.slice(spec.id.length) : name;
  const replaced = spec.project.specs.filter(
    (other) => other !== spec && other.retired?.by.includes(spec.id),
  );
  const tasks = spec.project.specs
    .flatMap((each) => each.tasks)
    .filter((task) => task.spec === spec || task.edges.some(({ target }) => target?.spec === spec));
  const own = {
    ...fields,
    id,
    spec_path: `${SPECS}/${id}.md`,
  };
  const changed = [
    updateSpec(spec, now, own, SPEC_DEFAULTS),
    ...unique([...dependentsOf(spec), ...replaced]).map((other) =>
      updateSpec(other, now, {
        depends_on_epics: specRecordOf(other)?.depends_on_epics?.map(renamed),
        ...(other.retired && {
          retired: { ...writtenRetirement(other), by: other.retired.by.map(renamed) },
        }),
      }),
    ),
    ...tasks.flatMap((task) => rewriteTask(task, renamed, now)),
  ];
  const moves = [
    spec.body,
    spec.sidecar,
    loadFile(spec.project.root, `.flow/.checkpoint-${spec.id}.json`),
    ...spec.tasks.flatMap(({ body, sidecar, state }) => [body, sidecar, state]),
  ]
    .filter((file) => file !== undefined)
    .map((file) => ({
      ...(changed.find(({ path }) => path === file.path) ?? unchanged(file)),
      to: movedPath(file.path, spec.id, id),
    }));
  const staying = changed.filter(({ path }) => !moves.some((move) => move.path === path));
  return [
    ...moves,
    ...renameTaskEvidence(spec, id),
    ...staying.map((write) => ({ ...write, to: write.path })),
  ];
}

export const dependentsOf = (spec: Spec): Spec[] =>
  spec.project.specs.filter(
    (other) => other !== spec && other.edges.some(({ target }) => target === spec),
  );

function writtenRetirement({ sidecar }: Spec): Fields {
  const { retired } = fieldsOf(sidecar, readSpecSidecar);
  return isRecord(retired) ? retired : {};
}

/** The field by which the spec keeps its history under the new id. */
export const historyField = (spec: Spec, id: string): Fields => ({
  former_ids: [spec.id, ...formerIdsOf(spec)].filter((former) => former !== id),
});

export function unchanged(file: SourceFile): Write {
  const text = wholeText(file);
  return { path: file.path, before: text, after: text };
}

export function movedPath(path: string, from: string, to: string): string {
  const at = path.lastIndexOf(from);
  return path.slice(0, at) + to + path.slice(at + from.length);
}

export const writesOf = (rewrites: readonly Rewrite[]): { moved: number; writes: Write[] } => ({
  moved: rewrites.filter(({ path, to }) => path !== to).length,
  writes: rewrites.flatMap(({ path, to, before, after }) =>
    path === to
      ? [{ path, before, after }]
      : [
          { path: to, before: null, after },
          { path, before, after: null },
        ],
  ),
});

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
