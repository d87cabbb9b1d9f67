import { openCache } from '../../history/cache';
import type { Project, Spec, Task } from '../../specs/project';
import { describeDisagreement, statusNameOf } from '../../specs/status';
import { stampOf } from '../../workspace/loose-files';
import { listedDependencies } from './edges';
import { recordedStatus } from './progress';

// `status` is what flowctl would print, and `effective_status` is what Specrill goes by.

export function describeTask(task: Task) {
  const { status, source } = recordedStatus(task);
  const { id, title, priority } = task;
  return {
    id,
    spec: task.spec.id,
    title,
    status,
    status_source: source,
    effective_status: statusNameOf(task),
    disagreement: task.spec.done ? undefined : describeDisagreement(task),
    priority: priority ?? null,
    depends_on: task.entry ? task.edges.map(({ written }) => written) : listedDependencies(task),
    ...(task.entry?.isOptional && { optional: true }),
  };
}
export type TaskSummary = ReturnType<typeof describeTask>;

export function describeSpec(spec: Spec) {
  const count = (statusOf: (task: Task) => { status: string }) =>
    spec.tasks.filter((task) => statusOf(task).status === 'done').length;
  const { id, title, ready, tasks } = spec;
  return {
    id,
    title,
    status: spec.status,
    retired: spec.retired,
    ready,
    tasks: tasks.length,
    done: count(recordedStatus),
    effective_done: count(({ progress }) => progress),
    broken: spec.broken || undefined,
    ...(!spec.supports('records') && { format: spec.format }),
  };
}
export type SpecSummary = ReturnType<typeof describeSpec>;

interface Entry {
  readonly stamp: string | undefined;
  readonly spec: SpecSummary;
  readonly tasks: readonly TaskSummary[];
}

/** Every spec with its tasks. Sidecars can run to megabytes, so only those that changed are read again. */
export async function loadSummaries(project: Project): Promise<Entry[]> {
  const { layout } = project.snapshot;
  const cache = layout.git && openCache<Entry[]>(layout, 'summaries');
  const known = new Map(cache?.read('')?.map((entry) => [entry.spec.id, entry]));
  const entries = project.specs.map((spec): Entry => {
    if (!spec.supports('records'))
      return { stamp: undefined, spec: describeSpec(spec), tasks: spec.tasks.map(describeTask) };
    // A task's body has a say only while its spec is open or retired, or beside runtime state.
    const stampIf = ({ status, retired }: Pick<SpecSummary, 'status' | 'retired'>) =>
      stampOf(
        layout.root,
        [
          spec.sidecar,
          ...spec.tasks.flatMap(({ sidecar, state, body }) => [
            sidecar,
            state,
            status === 'done' && !retired && sidecar && !state ? undefined : body,
          ]),
        ].filter((file) => file !== undefined),
      );
    const entry = known.get(spec.id);
    if (entry?.stamp !== undefined && entry.stamp === stampIf(entry.spec)) return entry;
    return {
      stamp: stampIf(spec),
      spec: describeSpec(spec),
      tasks: spec.tasks.map(describeTask),
    };
  });
  if (entries.some((entry) => entry.stamp !== undefined && entry !== known.get(entry.spec.id)))
    await cache?.write('', entries);
  return entries;
}
