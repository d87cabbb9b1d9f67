import { describeDisagreement } from '../../specs/status';
import { headOf } from '../engine/files';
import type { Rule } from '../engine/rule';

export const stateDisagrees: Rule = {
  id: 'state-disagrees',
  severity: 'warning',
  summary: "This clone's runtime state and a task's files give different statuses.",
  *check({ spec }) {
    for (const task of spec.done ? [] : spec.tasks) {
      const [file, said] = [task.body ?? task.sidecar, describeDisagreement(task)];
      if (file && said && task.state)
        yield {
          file,
          span: headOf(file),
          message: `${said} To drop the runtime state, delete ${task.state.path}.`,
        };
    }
  },
};
