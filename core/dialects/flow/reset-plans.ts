import { Refusal } from '../../base/errors';
import { taskCommand } from '../../base/ways';
import { waitingFor } from '../../specs/dependencies';
import type { Task } from '../../specs/project';
import { describeProgress } from '../../specs/status';
import { findTaskSection, sectionText, TASK_SECTIONS } from '../../specs/task-body';
import type { Write } from '../../store/write';
import { planRecordRemoval } from './evidence/task-evidence';
import { CLAIM, claimedBy, restoreSummary, unfinishedStatus, type Stamp } from './progress-plans';
import { requireOpen, taskFields, updateTask, withState } from './record-plans';
import { writeSections } from './section-edits';

// The moves of a task back to todo.

/** The tasks that a reset takes back to todo. None if the task is there already. */
export function tasksToReset(task: Task, cascade: boolean): Task[] {
  requireOpen(task.spec);
  const { status } = task.progress;
  if (status === 'in_progress')
    throw new Refusal(
      'task-in-progress',
      `${task.id} is in progress.`,
      'Finish or block it first.',
      {
        next: 'Finish or release it first.',
        ways: [taskCommand(task, 'releaseTask', 'Release Task')],
      },
    );
  if (status === 'todo') return [];
  const waiting = cascade ? waitingFor(task) : undefined;
  const dependents = task.spec.tasks.filter(
    (other) =>
      other !== task && /^(?:done|blocked)$/.test(other.progress.status) && waiting?.has(other),
  );
  return [task, ...dependents];
}

export function planReset(task: Task, { now }: Stamp): Write[] {
  const dropped = Object.fromEntries(
    [...CLAIM, 'evidence', 'blocked_reason', 'completed_at'].map((key) => [key, undefined]),
  );
  // With the note gone, only this tells other clones that the block is over.
  const lifted = task.progress.status === 'blocked' && { unblocked_at: now };
  const writes = [
    updateTask(task, now, { ...dropped, ...lifted, status: 'todo' }),
    ...planRecordRemoval(task),
    ...planBlankBody(task),
  ];
  return withState(task, now, writes, { status: 'todo' });
}

/** The evidence goes, and the notes that `block` added. The rest of the summary stays. */
function planBlankBody(task: Task): Write[] {
  const { body, progress } = task;
  if (!body) return [];
  const { Evidence } = TASK_SECTIONS;
  const [kept = '', ...notes] = sectionText(body, 'Done summary').split(/^Blocked:[ \t]*\n/m);
  // `done` replaces the whole summary, so there the word is its author's.
  const summary =
    notes.length > 0 &&
    progress.status !== 'done' &&
    (kept.trim() || TASK_SECTIONS['Done summary']);
  if (findTaskSection(body, 'Evidence') && sectionText(body, 'Evidence') !== Evidence)
    return [writeSections(task, { ...(summary && { 'Done summary': summary }), Evidence })];
  return summary ? [restoreSummary(task, summary)] : [];
}

/** Gives up the claim on a task in progress. Its text stays as it is. */
export function planGiveUp(task: Task, force: boolean, { now, actor }: Stamp): Write[] {
  if (unfinishedStatus(task) !== 'in_progress')
    throw new Refusal(
      'task-not-started',
      `${task.id} is ${describeProgress(task)}, not in progress.`,
      'Only a task in progress can be released.',
    );
  const { assignee } = task;
  if (assignee && assignee !== actor && !force)
    throw claimedBy(task, assignee, '--force', { label: 'Release Anyway', input: { force: true } });
  const committed = taskFields(task);
  const isCommitted = committed.status === 'in_progress' || Boolean(committed.assignee);
  // The keys stay where they are, or the sidecar would read as reset.
  const cleared = 'assignee' in committed && { assignee: null, claimed_at: null, claim_note: '' };
  const writes = isCommitted ? [updateTask(task, now, { ...cleared, status: 'todo' })] : [];
  return withState(task, now, writes, { status: 'todo' });
}
