import { lineOf } from '../specs/listed-tasks';
import type { Spec, Task } from '../specs/project';
import * as flow from './flow/show';
import { describeTask } from './flow/summaries';

// What `show` prints. Only `.flow/` has records to add to the model.

export function showTask(task: Task) {
  if (!task.entry) return flow.showTask(task);
  const { id, spec, title, status, depends_on, optional } = describeTask(task);
  const { satisfies } = task;
  const { format } = task.spec;
  return {
    id,
    spec,
    title,
    format,
    status,
    optional,
    satisfies,
    depends_on,
    ...lineOf(task.entry),
  };
}

export function showSpec(spec: Spec) {
  if (spec.supports('records')) return flow.showSpec(spec);
  const { id, title, format, status } = spec;
  return {
    id,
    title,
    format,
    status,
    criteria: spec.criteria.byId.size,
    files: spec.files.map(({ path }) => path),
    tasks: spec.tasks.map(describeTask),
  };
}
