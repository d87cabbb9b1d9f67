import { replace } from '../../base/edits';
import { Refusal } from '../../base/errors';
import { slice } from '../../base/text';
import { describePlace, findTickObstacle } from '../../specs/listed-tasks';
import type { Spec, Task } from '../../specs/project';
import { isDone } from '../../specs/status';
import type { TaskEntry } from '../../specs/task-entry';
import { writeEdits, type Write } from '../../store/write';

/** Changes the character between the brackets, and nothing else. No write if it is so already. */
export function planTick(task: Task, entry: TaskEntry, ticked: boolean): Write[] {
  if (task.progress.status === (ticked ? 'done' : 'todo')) return [];
  const obstacle = findTickObstacle(task);
  if (obstacle !== undefined || !entry.box)
    throw new Refusal(
      'tick-refused',
      `${task.id} ${obstacle ?? 'has no box'}, so Specrill leaves it alone.`,
      `To change it, edit ${describePlace(entry)}.`,
    );
  return [writeEdits(entry.file, [replace(entry.box, ticked ? markOf(task.spec) : ' ')])];
}

/** The letter that most of the list's ticks have. */
function markOf({ tasks, dialect }: Spec): string {
  const marks = tasks
    .filter(isDone)
    .map(({ entry }) => entry?.box && slice(entry.file.text, entry.box));
  const lead = 2 * marks.filter((mark) => mark === 'X').length - marks.length;
  return lead === 0 ? (dialect.tick ?? 'x') : lead > 0 ? 'X' : 'x';
}
