import path from 'node:path';
import { nextTaskNumber } from '../../dialects/flow/allocation';
import { persistedFilesOf } from '../../dialects/flow/evidence/task-evidence';
import { planChangedWork } from '../../dialects/flow/lifecycle/reopen';
import { planBlock, planStart, planUnblock, type Stamp } from '../../dialects/flow/progress-plans';
import { planGiveUp, planReset, tasksToReset } from '../../dialects/flow/reset-plans';
import {
  planNewTask,
  planTaskDependency,
  planTaskSection,
  requireSibling,
} from '../../dialects/flow/task-plans';
import { findEvidenceWarning, gatherEvidence } from '../../evidence/done-evidence';
import { planEstablishedDone } from '../../evidence/established/decide';
import { withSpecLens } from '../../lenses/write';
import { finishRun } from '../../runs/advance-run';
import { locateRun } from '../../runs/change-run';
import { endOvertakenRuns } from '../../runs/end-run';
import { findLiveRun, requireNoRun } from '../../runs/record';
import { requireApproved } from '../../session/approval';
import { change, type Plan } from '../../session/change';
import { isForList } from '../../session/other-formats';
import { findActor, openSession, readProject, type Caller } from '../../session/session';
import { requireSpec, requireTask } from '../../specs/lookup';
import type { Spec, Task } from '../../specs/project';
import { reviewLock, taskLock, taskNumberLock } from '../../store/flowctl-locks';
import { withEvent } from '../../trackers/sync/notify';
import { TASKS } from '../../workspace/layout';
import type { Input } from '../contracts';
import { afterDone } from './after-done';
import { tick } from './tick';

export async function create(input: Input<'task.create'>, caller: Caller) {
  const session = openSession(caller);
  const result = await change(session, async (project, now) => {
    const spec = requireSpec(project, input.spec);
    const { id, title, dependsOn, writes } = planNewTask(
      spec,
      await nextTaskNumber(session.layout, session.git, spec.id),
      input,
      now,
    );
    return {
      writes,
      locks: [taskNumberLock(spec.id), ...specLock(spec, writes)],
      result: {
        id,
        spec: spec.id,
        title,
        depends_on: dependsOn,
        spec_path: `${TASKS}/${id}.md`,
        ...withReopening(spec, `Created ${id}.`),
      },
    };
  });
  return withSpecLens(session, result.spec, result);
}

const specLock = ({ id, sidecar }: Spec, writes: Plan<unknown>['writes']) =>
  writes.some((write) => write.path === sidecar?.path) ? [reviewLock(id)] : [];

const withReopening = ({ id, done }: Spec, message: string) =>
  done ? { reopened_spec: id, message: `${message} Reopened ${id}.` } : { message };

async function changeTask<Result extends object>(
  caller: Caller,
  typed: string,
  plan: (task: Task, stamp: Stamp) => Plan<Result> | Promise<Plan<Result>>,
) {
  const session = openSession(caller);
  const actor = await findActor(session);
  return change(session, async (project, now) => {
    const task = requireTask(project, typed);
    const { writes, locks = [], result } = await plan(task, { now, actor });
    return {
      writes,
      locks: [taskLock(session.layout, task.id), ...specLock(task.spec, writes), ...locks],
      result: { id: task.id, ...result },
    };
  });
}

export const setSection = (
  { task: typed, section, text }: Input<'task.set-section'>,
  caller: Caller,
) =>
  changeTask(caller, typed, (task, { now }) => ({
    writes: planTaskSection(task, section, text, now),
    result: { section: `## ${section}`, message: `Replaced the ${section} of ${task.id}.` },
  }));

export const addDependency = (input: Input<'task.add-dep'>, caller: Caller) =>
  changeTask(caller, input.task, (task, { now }) => {
    const on = requireSibling(task.spec, input.on);
    const { dependsOn, writes } = planTaskDependency(task, on, now);
    return {
      writes,
      result: { task: task.id, depends_on: dependsOn, message: `${task.id} depends on ${on.id}.` },
    };
  });

export async function start(input: Input<'task.start'>, caller: Caller) {
  await requireApproved(openSession(caller), (project) => requireTask(project, input.task).spec);
  const result = await changeTask(caller, input.task, (task, stamp) => ({
    writes: planStart(task, input, stamp),
    result: { status: 'in_progress', ...withReopening(task.spec, `Started ${task.id}.`) },
  }));
  return withEvent(openSession(caller), { name: 'work.firstClaim', id: result.id }, result);
}

export async function done(input: Input<'task.done'>, caller: Caller) {
  if (await isForList(caller, input.task)) {
    const result = await tick({ task: input.task }, caller);
    const hasRecord = [input.summary, input.evidence, input.range, input.test].some(Boolean);
    const note = hasRecord ? ' Its list has no place for a summary or evidence.' : '';
    return { ...result, message: result.message + note, outdated: [] };
  }
  const session = openSession(caller);
  const task = requireTask(await readProject(session), input.task);
  const options = { ...input, forcing: input, evidence: await gatherEvidence(input, session.git) };
  const result = findLiveRun(session.layout, task.id)
    ? await finishRun((await locateRun(caller, task.id)).session, task.id, options)
    : await changeTask(caller, task.id, async (fresh, stamp) => {
        requireNoRun(session.layout, [fresh]);
        const warning = findEvidenceWarning(options.evidence);
        const { writes, note } = await planEstablishedDone(session, fresh, options, stamp);
        return {
          writes,
          result: {
            status: 'done',
            message: `${task.id} is done.${note}${warning ? ` ${warning}` : ''}`,
          },
        };
      });
  const record = persistedFilesOf(task)?.record;
  const modified = [...bodyPath(task), ...(record ? [path.join(session.layout.root, record)] : [])];
  return afterDone(session, task.id, { ...result, modified_paths: modified });
}

export const block = (input: Input<'task.block'>, caller: Caller) =>
  changeTask(caller, input.task, (task, stamp) => ({
    writes: planBlock(task, input.reason, stamp),
    result: {
      status: 'blocked',
      message: `${task.id} is blocked.`,
      modified_paths: bodyPath(task),
    },
  }));

export const unblock = (input: Input<'task.unblock'>, caller: Caller) =>
  changeTask(caller, input.task, (task, stamp) => ({
    writes: planUnblock(task, stamp),
    result: {
      status: task.assignee ? 'in_progress' : 'todo',
      message: `Unblocked ${task.id}.`,
    },
  }));

export async function release(
  { task: typed, force = false }: Input<'task.release'>,
  caller: Caller,
) {
  await endOvertakenRuns(openSession(caller));
  return changeTask(caller, typed, (task, stamp) => {
    requireNoRun(task.spec.project.snapshot.layout, [task]);
    return {
      writes: planGiveUp(task, force, stamp),
      result: { status: 'todo', message: `Released ${task.id}.` },
    };
  });
}

export async function reset(input: Input<'task.reset'>, caller: Caller) {
  if (await isForList(caller, input.task)) {
    const result = await tick({ task: input.task, undo: true }, caller);
    return { ...result, reset: result.modified_paths.length > 0 ? [result.id] : [] };
  }
  await endOvertakenRuns(openSession(caller));
  return changeTask(caller, input.task, (task, stamp) => {
    const tasks = tasksToReset(task, input.cascade ?? false);
    requireNoRun(task.spec.project.snapshot.layout, tasks);
    const ids = tasks.map(({ id }) => id);
    return {
      writes: [
        ...tasks.flatMap((each) => planReset(each, stamp)),
        ...(tasks.length > 0 ? planChangedWork(task.spec, stamp.now) : []),
      ],
      locks: ids.map((id) => taskLock(task.spec.project.snapshot.layout, id)),
      result: {
        reset: ids,
        message: ids.length > 0 ? `Reset ${ids.join(', ')}.` : `${task.id} is todo already.`,
      },
    };
  });
}

const bodyPath = ({ spec, id }: Task) => [path.join(spec.project.root, TASKS, `${id}.md`)];
