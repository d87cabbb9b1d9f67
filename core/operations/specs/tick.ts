import path from 'node:path';
import { Refusal } from '../../base/errors';
import { planTick } from '../../dialects/folders/tick';
import { change } from '../../session/change';
import { openSession, type Caller } from '../../session/session';
import { requireTask } from '../../specs/lookup';
import type { Input } from '../contracts';

export const tick = ({ task: typed, undo = false }: Input<'task.tick'>, caller: Caller) =>
  change(openSession({ ...caller, everyFormat: true }), (project) => {
    const task = requireTask(project, typed);
    const { id, entry } = task;
    if (!entry)
      throw new Refusal(
        'tick-refused',
        `${id} is a task of .flow, and has no box to tick.`,
        `Use "specrill ${undo ? 'task reset' : 'done'} ${id}".`,
      );
    const writes = planTick(task, entry, !undo);
    return {
      writes,
      result: {
        id,
        spec: task.spec.id,
        status: undo ? 'todo' : 'done',
        message:
          writes.length > 0
            ? `${undo ? 'Unticked' : 'Ticked'} ${id} in ${entry.file.path}.`
            : `${id} is ${undo ? 'open' : 'ticked'} already.`,
        modified_paths: writes.map((write) => path.join(project.root, write.path)),
      },
    };
  });
