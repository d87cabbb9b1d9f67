import { excerpt } from '../base/prose';
import { finishingGaps, stopsPerson } from '../evidence/established/established';
import type { Task } from '../specs/project';
import { inWorkOrder, holdsIn, holdsOf, isRunnable } from '../specs/readiness';
import { isDone } from '../specs/status';
import { CHECK, makeStep, show, specrill } from './calls';
import { findingsStep, reviewStep } from './evidence-steps';
import { commitStep, dirtyIn } from './git-steps';
import { isBegun } from './pick';
import { brokenGround } from './progress';
import type { Standing } from './standing';
import type { Step } from './step';

const open = (task: string) => specrill(['run', 'open', task], 'run.open', { task });

/** What the run in this work tree asks for, after the evidence without which it cannot finish. */
export function runStep(standing: Standing): Step | undefined {
  const { run, spec } = standing;
  const task = run && spec.project.task(run.task);
  if (!run?.next || !task) return undefined;
  const { who, why, command } = run.next;
  const { id } = task;
  const about = { spec: task.spec.id, task: id };
  const reason = `${id} has a run: ${why.replace(/\.$/, '')}.`;
  if (who === 'person') {
    const { call } = specrill([], 'run.status', { task: id });
    return makeStep('decide', who, reason, { command, call }, about);
  }
  if (task.progress.status === 'blocked') return { ...unblockStep(task), ...about };
  if (task.progress.status === 'todo') {
    const start = specrill(['start', id], 'task.start', { task: id });
    return makeStep('work', who, `${id} has a run, and is no longer in progress.`, start, about);
  }
  const isChecked =
    run.stale.length === 0 && run.criteria.every(({ proof }) => proof === 'current');
  if (task.spec === spec && isChecked && run.criteria.length > 0) {
    const stopping = finishingGaps(task, standing.facts, standing).filter(
      (gap) => gap.kind !== 'gates' && stopsPerson(spec, gap),
    );
    const { requireEvidence } = spec.project.settings;
    const review = stopping.find((gap) => gap.review);
    const needsCommit = review !== undefined || requireEvidence.includes('work');
    const first =
      (needsCommit && dirtyIn(standing).length > 0 ? commitStep(standing, task) : undefined) ??
      (review &&
        (findingsStep(standing, 'impl_review', id) ??
          reviewStep(standing, 'impl', id, review.text)));
    if (first) return first;
  }
  const isUnwritten = /^(?:REQUIREMENTS|DESIGN|TASKS)$/.test(run.stage);
  const edit = isUnwritten && task.body ? { file: task.body.path, line: 1 } : undefined;
  return makeStep('work', who, reason, { command, call: open(id).call }, { ...about, edit });
}

/** The task to go on with or to start, once the last one's work is committed and its findings are dealt with. */
export function taskStep(standing: Standing): Step {
  const { spec, actor, gaps } = standing;
  const tasks = inWorkOrder(spec);
  const own = tasks.find(
    (task) =>
      task.progress.status === 'in_progress' &&
      (task.assignee ?? actor) === actor &&
      holdsOf(task).length === 0 &&
      task.edges.every(({ target }) => target && isDone(target)),
  );
  const task = own ?? tasks.find(isRunnable);
  if (!task)
    return (
      idleStep(standing) ??
      makeStep('decide', 'person', `No task of ${spec.id} can start.`, show(spec.id))
    );
  const elsewhere = standing.runsElsewhere.get(task.id);
  if (elsewhere !== undefined)
    return makeStep(
      'decide',
      'person',
      `${task.id} has a run in ${elsewhere}. Go on there, or cancel it.`,
      show(task.id),
      { task: task.id },
    );
  const hasFindings = (id: string) => gaps.some((gap) => gap.kind === 'finding' && gap.task === id);
  const faulted = tasks.find((each) => isDone(each) && hasFindings(each.id));
  const first = own
    ? undefined
    : ((isBegun(spec) && dirtyIn(standing).length > 0 ? commitStep(standing) : undefined) ??
      (faulted && findingsStep(standing, 'impl_review', faulted.id)));
  const reason = own ? `${task.id} is in progress.` : `${task.id} can start.`;
  return first ?? makeStep('work', 'agent', reason, open(task.id), { task: task.id });
}

/** Why none of the unfinished tasks can start. */
export function idleStep({ spec }: Standing): Step | undefined {
  const hold = holdsIn([spec]).find(({ task }) => task !== null);
  const stuck = spec.tasks.find(({ id }) => id === hold?.task);
  if (hold && stuck)
    return hold.kind === 'blocked'
      ? unblockStep(stuck)
      : makeStep('decide', 'person', hold.text, CHECK, { task: stuck.id });
  const held = spec.tasks.find(({ progress }) => progress.status === 'in_progress');
  if (!held) return undefined;
  const [waits] = held.edges.filter(({ target }) => !target || !isDone(target));
  const reason = waits
    ? `${held.id} is in progress, and waits for ${waits.written}.`
    : `${held.assignee ?? 'Someone'} is working on ${held.id}. Wait for that, or take it over with "specrill start ${held.id} --reclaim".`;
  return makeStep('decide', 'person', reason, show(held.id), { task: held.id });
}

function unblockStep({ id: task, blockedReason = '' }: Task): Step {
  const why = excerpt(blockedReason, 200).replace(/\.$/, '');
  const reason = `${task} is blocked${why && `: ${why}`}. Unblock it once that is settled.`;
  return makeStep(
    'decide',
    'person',
    reason,
    specrill(['unblock', task], 'task.unblock', { task }),
    { task },
  );
}

/** Finished work that is gone, or whose criterion has changed. */
export function brokenStep({ spec, gaps, unmerged }: Standing): Step | undefined {
  const [gap] = brokenGround(gaps, unmerged);
  if (!gap) return undefined;
  const { text, next, task, criterion: id } = gap;
  const action =
    id !== undefined && spec.criteria.byId.get(id)?.retired === false
      ? specrill(['criterion', 'accept', spec.id, id], 'criterion.accept', { spec: spec.id, id })
      : show(task ?? spec.id);
  return makeStep('decide', 'person', `${text} ${next}`, action, { task });
}
