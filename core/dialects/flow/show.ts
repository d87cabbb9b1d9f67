import { childrenOf, isGoal } from '../../specs/goals';
import type { Spec, Task } from '../../specs/project';
import { fieldsOf } from '../../store/record-write';
import { SPEC_DEFAULTS, taskFields } from './record-plans';
import { readSpecSidecar, readStateFile } from './sidecars';
import { stateInForce } from './state/tie';
import { describeSpec, describeTask } from './summaries';

export function showTask(task: Task) {
  return {
    impl: null,
    review: null,
    sync: null,
    ...taskFields(task),
    ...readStateFile(stateInForce(task)).raw,
    specrill: undefined,
    ...(task.blockedReason !== undefined && { blocked_reason: task.blockedReason }),
    ...describeTask(task),
    status_reason: task.progress.reason,
    assignee: task.assignee ?? null,
  };
}

export function showSpec(spec: Spec) {
  return {
    ...SPEC_DEFAULTS,
    ...fieldsOf(spec.sidecar, readSpecSidecar),
    ...readSpecSidecar(spec.sidecar).raw,
    id: spec.id,
    title: spec.title,
    status: spec.status,
    ready: spec.ready,
    tasks: spec.tasks.map(describeTask),
    ...(isGoal(spec) && { is_goal: true, children: childrenOf(spec).map(describeSpec) }),
  };
}
