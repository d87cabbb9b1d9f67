import * as z from 'zod';
import { unique } from '../../../base/collections';
import { sha256 } from '../../../base/digest';
import type { Disagreement, Task } from '../../../specs/project';
import { doneSummary, sectionText } from '../../../specs/task-body';
import type { Write } from '../../../store/write';
import { SourceFile } from '../../../workspace/source-file';
import { isSpacedByDone } from '../done-trace';
import { readStateFile, readTaskSidecar, taskRecordOf } from '../sidecars';
import { hasClaimKeys, shownBy, wasReset, type TaskFiles } from './committed';

// Runtime state outlives a pull and a merge, so each state file that we write says which task it is
// about and what its files then showed. flowctl ignores the key.

const tieSchema = z.lazy(() =>
  z.object({
    version: z.literal(1),
    /** The state file's own time. Once it differs, another tool has written the file. */
    at: z.string(),
    /** When the task was created. Two clones can give one id to different tasks. */
    task: z.string().optional(),
    /** The versions of its files that this clone's moves began or ended with, oldest first. */
    seen: z.array(z.string()),
    /** No reset had touched its files. */
    never_reset: z.boolean(),
  }),
);
type Tie = z.infer<typeof tieSchema>;

const MAX_SEEN = 16;

/** For a state file that is written at `now`, with these other writes. */
export function tieFor(task: Task, now: string, beside: readonly Write[]): Tie {
  const written = (file: SourceFile | undefined) => {
    const text = beside.findLast(({ path }) => path === file?.path)?.after;
    return file && typeof text === 'string' ? SourceFile.of(file.path, text) : file;
  };
  const after = { spec: task.spec, body: written(task.body), sidecar: written(task.sidecar) };
  const earlier = findDisagreement(task)?.cause === 'another-task' ? undefined : tieOf(task);
  return {
    version: 1,
    at: now,
    task: createdAt(task),
    seen: unique([...(earlier?.seen ?? []), markOf(task), markOf(after)]).slice(-MAX_SEEN),
    never_reset: hasClaimKeys(after) && earlier?.never_reset !== false,
  };
}

/** The runtime state that counts: none once the task's files have overtaken it. */
export const stateInForce = (task: Task): SourceFile | undefined =>
  task.state && task.derive(findOvertaking) ? undefined : task.state;

export function findDisagreement(task: Task): Disagreement | undefined {
  const local = readStateFile(task.state).value?.status;
  if (!local || task.broken) return undefined;
  const cause = task.derive(findOvertaking);
  if (cause) return { cause, local };
  // Nothing says that someone ran `done` since, so runtime state wins as it does in flowctl.
  const isBehind =
    local !== 'done' &&
    !task.spec.done &&
    shownBy(task).status === 'done' &&
    !tieOf(task)?.seen.includes(markOf(task));
  return isBehind ? { cause: 'unclear', local } : undefined;
}

function findOvertaking(task: Task): 'another-task' | 'moved' | undefined {
  const [tie, local] = [tieOf(task), readStateFile(task.state).value?.status];
  const record = taskRecordOf(task);
  if (!tie || !local || !record) return undefined;
  const created = createdAt(task);
  if (tie.task && created && tie.task !== created) return 'another-task';
  // The usual case, which needs no look at the body.
  if (local === 'done' && hasClaimKeys(task) && record.status !== 'retired') return undefined;
  const { status } = shownBy(task);
  if (status === local || (status === 'done' && isOnlyTyped(task))) return undefined;
  // Another branch may hold any earlier version of the files, and that overtakes nothing.
  const isNew = !tie.seen.includes(markOf(task));
  if (status !== 'todo') return isNew && status !== 'in_progress' ? 'moved' : undefined;
  const isLater = Date.parse(record.updated_at ?? '') > Date.parse(tie.at);
  const isReset =
    wasReset(task) &&
    (doneSummary(task.body) !== '' || unblockedAt(task) !== undefined) &&
    (tie.never_reset || (local !== 'in_progress' && isLater));
  const isUnblocked = local === 'blocked' && isNew && unblockedAt(task) !== undefined;
  return isReset || isUnblocked ? 'moved' : undefined;
}

/** Whoever holds a task may draft its summary and evidence by hand, and that finishes nothing. */
const isOnlyTyped = (task: Task) =>
  !task.spec.done &&
  task.doneRecord === undefined &&
  taskRecordOf(task)?.status !== 'done' &&
  !(task.body && isSpacedByDone(task.body));

function tieOf({ state }: Task): Tie | undefined {
  const { raw, problems } = readStateFile(state);
  const tie =
    raw?.specrill && problems.length === 0 ? tieSchema.safeParse(raw.specrill).data : undefined;
  return tie?.at === raw?.updated_at ? tie : undefined;
}

function createdAt({ sidecar }: TaskFiles): string | undefined {
  const written = readTaskSidecar(sidecar).raw?.created_at;
  return typeof written === 'string' ? written : undefined;
}

const unblockedAt = ({ sidecar }: TaskFiles) => readTaskSidecar(sidecar).raw?.unblocked_at;

/** Differs after each move, and not after an edit of what the task asks for or a formatter's spacing. */
function markOf(files: TaskFiles): string {
  const { status = 'todo', updated_at: time } = readTaskSidecar(files.sidecar).value ?? {};
  const written = `${doneSummary(files.body)}\n${sectionText(files.body, 'Evidence')}`;
  const parts = [shownBy(files).status, status !== 'todo' && time, unblockedAt(files)];
  return sha256(JSON.stringify([...parts, written.replace(/\s+/g, ' ')])).slice(0, 8);
}
