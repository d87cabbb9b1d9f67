import { isRecord } from '../../base/collections';
import { replace } from '../../base/edits';
import { Refusal } from '../../base/errors';
import { listed } from '../../base/prose';
import { slice } from '../../base/text';
import { taskCommand, type Retry } from '../../base/ways';
import type { Override } from '../../specs/done-record';
import { requireBody } from '../../specs/lookup';
import type { Task } from '../../specs/project';
import { taskBlockers } from '../../specs/readiness';
import { describeProgress } from '../../specs/status';
import type { Fields } from '../../store/record-write';
import { writeEdits, type Write } from '../../store/write';
import { SourceFile } from '../../workspace/source-file';
import { DEFAULT_SUMMARY } from './done-trace';
import { renderDoneRecord } from './evidence/done-record';
import { planCommittedRecord } from './evidence/task-evidence';
import { requireKnownStatus } from './lifecycle/close';
import { planReopen } from './lifecycle/reopen';
import { stateFields, taskFields, updateTask, withState } from './record-plans';
import { requireSection, writeSections } from './section-edits';
import { readsAsDone, shownBy, trustsNote } from './state/committed';
import { stateInForce } from './state/tie';

// The moves of a task between todo, in progress, blocked and done.

export const CLAIM = ['assignee', 'claimed_at', 'claim_note'];

export interface StartOptions {
  readonly force?: boolean;
  readonly reclaim?: boolean;
  readonly resume?: boolean;
  readonly note?: string;
}

export function planStart(
  task: Task,
  { force, reclaim, resume, note }: StartOptions,
  { now, actor }: Stamp,
): Write[] {
  const status = isOnlyClosed(task) ? 'todo' : unfinishedStatus(task);
  const { assignee } = task;
  const takenFrom = assignee && assignee !== actor ? assignee : undefined;
  if (!force) {
    requireKnownStatus(task.spec);
    if (status === 'blocked')
      throw new Refusal(
        'task-blocked',
        `${task.id} is blocked.`,
        'Unblock it first, or pass --force.',
        {
          next: 'Unblock it first.',
          ways: [
            {
              kind: 'retry',
              label: 'Unblock and Start',
              first: { operation: 'task.unblock', input: { task: task.id } },
              input: { resume: true },
            },
          ],
        },
      );
    if (takenFrom && !reclaim)
      throw claimedBy(task, takenFrom, '--reclaim', {
        label: 'Take Over',
        input: { reclaim: true },
      });
    // Two agents often share one git identity, so a second start is not taken for a resume.
    if (status === 'in_progress' && !resume && !reclaim)
      throw new Refusal(
        'task-claimed',
        `${task.id} is already in progress, held by ${assignee ?? 'an unnamed user'}.`,
        'If that is your own work, pass --resume or --reclaim.',
        {
          next: 'If that is your own work, go on with it.',
          ways: [{ kind: 'retry', label: 'Resume', input: { resume: true } }],
        },
      );
    const blockers = taskBlockers(task);
    if (blockers.length > 0)
      throw new Refusal(
        'task-waiting',
        `${task.id} waits for ${listed(blockers)}.`,
        'Finish that first, or pass --force.',
        {
          next: 'Finish that first.',
          ways: [{ kind: 'retry', label: 'Start Anyway', input: { force: true } }],
        },
      );
  }
  const sidecar = taskFields(task);
  const before = stateInForce(task)
    ? stateFields(task)
    : Object.fromEntries(CLAIM.map((key) => [key, sidecar[key]]));
  const claimNote = note ?? (takenFrom && `Taken over from ${takenFrom}`);
  return [
    ...withState(task, now, planLiftBlock(task, now), {
      ...before,
      status: 'in_progress',
      blocked_reason: undefined,
      ...(assignee !== actor && { assignee: actor, claimed_at: now }),
      ...(claimNote !== undefined && { claim_note: claimNote }),
    }),
    ...(task.spec.done ? planReopen(task.spec, now, task) : []),
  ];
}

/** Nothing but its closed spec says that it is done. */
const isOnlyClosed = (task: Task) =>
  task.spec.done &&
  task.progress.source === 'inferred' &&
  !(task.body && readsAsDone(task, task.body));

export interface DoneOptions {
  readonly summary?: string;
  readonly evidence?: unknown;
  readonly force?: boolean;
  readonly override?: Override;
}

export function planDone(
  task: Task,
  { summary, evidence = { commits: [], tests: [], prs: [] }, force, override }: DoneOptions,
  { now, actor }: Stamp,
): Write[] {
  if (!isRecord(evidence))
    throw new Refusal(
      'evidence-invalid',
      'The evidence is not a JSON object.',
      'Give one such as {"commits": [], "tests": [], "prs": []}.',
    );
  // The editor starts the task instead of forcing this, which would also override the evidence.
  if (!force) {
    if (unfinishedStatus(task) !== 'in_progress')
      throw new Refusal(
        'task-not-started',
        `${task.id} is ${describeProgress(task)}, not in progress.`,
        'Start it first, or pass --force.',
        {
          next: 'Start it first.',
          ways: [
            {
              kind: 'retry',
              label: 'Start It Now',
              first: { operation: 'task.start', input: { task: task.id } },
            },
          ],
        },
      );
    const { assignee } = task;
    if (assignee && assignee !== actor)
      throw claimedBy(task, assignee, '--force', {
        label: 'Take Over',
        first: { operation: 'task.start', input: { task: task.id, reclaim: true } },
      });
  }
  const write = writeSections(task, {
    'Done summary': summary?.trim() ? summary : DEFAULT_SUMMARY,
    Evidence: [renderEvidence(evidence), renderDoneRecord(task, override) ?? []].flat().join('\n'),
  });
  // flowctl leaves the sidecar alone. So do we, unless the body would not tell a fresh clone.
  const isPlain = task.broken || readsAsDone(task, SourceFile.of(write.path, write.after));
  const writes = [
    write,
    ...planCommittedRecord(task, evidence),
    ...(isPlain ? [] : [updateTask(task, now, { status: 'done', blocked_reason: undefined })]),
  ];
  return withState(task, now, writes, {
    ...stateFields(task),
    status: 'done',
    evidence,
    blocked_reason: undefined,
  });
}

function renderEvidence(evidence: Fields): string {
  return ['Commits', 'Tests', 'PRs']
    .map((label) => {
      const values = [evidence[label.toLowerCase()] ?? []]
        .flat()
        .map((value) => (typeof value === 'string' ? value : JSON.stringify(value)));
      return `- ${label}: ${values.join(', ').replace(/\s*[\r\n]\s*/g, ' ')}`.trimEnd();
    })
    .join('\n');
}

export function planBlock(task: Task, text: string, { now }: Stamp): Write[] {
  unfinishedStatus(task);
  const reason = text.replace(/\r\n?/g, '\n').trim();
  if (reason === '')
    throw new Refusal('reason-empty', 'The reason is empty.', 'Say what the task waits for.');
  const fields = { status: 'blocked', blocked_reason: reason };
  // As with `done`, the sidecar is written only if the body would not tell a fresh clone.
  const isPlain =
    task.broken || (trustsNote(task) && (taskFields(task).status ?? 'todo') === 'todo');
  const writes = [
    writeSections(task, {
      'Done summary': `${ownSummary(task)}\n\nBlocked:\n${reason}`.trimStart(),
    }),
    ...(isPlain ? [] : [updateTask(task, now, fields)]),
  ];
  return withState(task, now, writes, { ...stateFields(task), ...fields });
}

/** Takes the claim off a blocked task, so that it is todo once it is unblocked. */
export const planRelease = (task: Task, { now }: Pick<Stamp, 'now'>): Write[] =>
  withState(task, now, [], {
    ...stateFields(task),
    ...Object.fromEntries(CLAIM.map((key) => [key, undefined])),
  });

/** Back to where it was: in progress if someone still holds it. The note that `block` wrote goes. */
export function planUnblock(task: Task, { now }: Stamp): Write[] {
  if (unfinishedStatus(task) !== 'blocked')
    throw new Refusal(
      'task-not-blocked',
      `${task.id} is ${describeProgress(task)}, not blocked.`,
      'Only a blocked task can be unblocked.',
    );
  const { assignee, blockedReason: reason } = task;
  const [summary, note] = [ownSummary(task), reason && `Blocked:\n${reason}`];
  const writes = [
    ...(note && summary.endsWith(note)
      ? [restoreSummary(task, summary.slice(0, -note.length).trim() || 'TBD')]
      : []),
    ...planLiftBlock(task, now),
  ];
  return withState(task, now, writes, {
    ...stateFields(task),
    status: assignee ? 'in_progress' : 'todo',
    blocked_reason: undefined,
  });
}

/** Tells other clones that the block is over, though its note may remain, or their runtime state. */
const planLiftBlock = (task: Task, now: string): Write[] =>
  !task.broken && shownBy(task).status === 'blocked'
    ? [updateTask(task, now, { status: 'todo', blocked_reason: undefined, unblocked_at: now })]
    : [];

/** With a blank line after it, or it would look like the work of `done`. */
export function restoreSummary(task: Task, summary: string): Write {
  const body = requireBody(task);
  return writeEdits(body, [replace(requireSection(body, 'Done summary'), `\n${summary}\n\n`)]);
}

function ownSummary({ body }: Task): string {
  const summary = body?.isReadable
    ? slice(body.text, requireSection(body, 'Done summary')).replace(/\r\n?/g, '\n').trim()
    : '';
  return summary === 'TBD' ? '' : summary;
}

export function unfinishedStatus(task: Task): 'todo' | 'in_progress' | 'blocked' {
  const { status, reason } = task.progress;
  if (status === 'unknown')
    throw new Refusal(
      'status-unknown',
      `The status of ${task.id} is unknown: ${reason}.`,
      'See "specrill check", or reset the task.',
    );
  if (status === 'done')
    throw new Refusal(
      'task-done',
      `${task.id} is done${reason ? `: ${reason}` : ''}.`,
      'Reset it to work on it again.',
      { ways: [taskCommand(task, 'resetTask', 'Reset Task')] },
    );
  if (status === 'retired')
    throw new Refusal(
      'task-retired',
      `${task.id} is retired.`,
      'Create a new task, or reopen its spec and reset this one.',
    );
  return status;
}

export const claimedBy = (task: Task, assignee: string, flag: string, way: Omit<Retry, 'kind'>) =>
  new Refusal('task-claimed', `${task.id} is held by ${assignee}.`, `Ask them, or pass ${flag}.`, {
    next: 'Ask them first.',
    ways: [{ kind: 'retry', ...way }],
  });

/** Who changes something, and when. */
export interface Stamp {
  readonly now: string;
  readonly actor: string;
}
