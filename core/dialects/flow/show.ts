import type { Spec, Task } from '../../specs/project';
import { progressOf, runtimeOf } from '../../specs/status';
import { fieldsOf } from '../../store/record-write';
import { SPEC_DEFAULTS, taskFields } from './record-plans';
import { readSpecSidecar, readStateFile } from './sidecars';
import { describeTask } from './summaries';

export function showTask(task: Task) {
  return {
    impl: null,
    review: null,
    sync: null,
    ...taskFields(task),
    ...readStateFile(task.state).raw,
    ...describeTask(task),
    status_reason: progressOf(task).reason,
    assignee: runtimeOf(task).assignee ?? null,
  };
}

export function showSpec(spec: Spec) {
  return {
    ...SPEC_DEFAULTS,
    ...fieldsOf(spec.sidecar, readSpecSidecar),
    ...readSpecSidecar(spec.sidecar).raw,
    id: spec.id,
    title: spec.title,
    status: spec.record?.status ?? 'open',
    ready: spec.record?.ready ?? false,
    tasks: spec.tasks.map(describeTask),
  };
}
