import path from 'node:path';
import { unique } from '../../base/collections';
import { Refusal } from '../../base/errors';
import { recordedStatus } from '../../dialects/flow/progress';
import { describeTask, loadSummaries } from '../../dialects/flow/summaries';
import { showSpec, showTask } from '../../dialects/show';
import { loadRalphRuns } from '../../loop-state/ralph-runs';
import { readProjectForWork } from '../../session/readiness';
import { findActor, openSession, readProject, type Caller } from '../../session/session';
import { writtenAt } from '../../specs/listed-tasks';
import { requireSpec, requireSpecOrTask } from '../../specs/lookup';
import type { Project, Task } from '../../specs/project';
import {
  holdsIn,
  holdsOf,
  inWorkOrder,
  isRunnable,
  specBlockers,
  type Hold,
} from '../../specs/readiness';
import { isSettled, statusNameOf } from '../../specs/status';
import { findAnyRoot, findRoot } from '../../workspace/layout';
import type { Input } from '../contracts';

// flowctl's reading commands, with its JSON keys.

const open = (caller: Caller) => readProject(openSession(caller));

const tasksOf = (project: Project) => project.specs.flatMap(({ tasks }) => tasks);

export async function specs(_input: Input<'specs'>, caller: Caller) {
  const all = (await loadSummaries(await open(caller))).map(({ spec }) => spec);
  return { specs: all, count: all.length };
}

export async function tasks({ spec, status: wanted }: Input<'tasks'>, caller: Caller) {
  const project = await open(caller);
  const found = (spec ? requireSpec(project, spec).tasks : tasksOf(project))
    .map(describeTask)
    .filter((task) => !wanted || task.status === wanted);
  return { tasks: found, count: found.length };
}

export async function list(_input: Input<'list'>, caller: Caller) {
  const entries = await loadSummaries(await open(caller));
  const all = entries.flatMap((entry) => entry.tasks);
  return {
    specs: entries.map(({ spec }) => spec),
    tasks: all,
    spec_count: entries.length,
    task_count: all.length,
  };
}

export async function status(_input: Input<'status'>, caller: Caller) {
  const project = findAnyRoot(path.resolve(caller.cwd)) ? await open(caller) : undefined;
  const all = project ? tasksOf(project) : [];
  const formats = unique(project?.specs.map(({ format }) => format) ?? []);
  const usual = ['todo', 'in_progress', 'blocked', 'done'];
  const runs = (project ? loadRalphRuns(project.root) : []).filter(({ finished }) => !finished);
  return {
    flow_exists: project !== undefined && findRoot(project.root) !== undefined,
    ...(formats.some((format) => format !== 'flow') && { formats }),
    specs: countEach(['open', 'done'], project?.specs.map((spec) => spec.status) ?? []),
    tasks: countEach(
      usual,
      all.map((task) => recordedStatus(task).status),
    ),
    effective_tasks: countEach(usual, all.map(statusNameOf)),
    runs: runs.map(({ id, fields, paused, stopped }) => ({
      id,
      iteration: Number(fields.iteration) || null,
      current_spec: fields.spec ?? null,
      current_task: fields.task ?? null,
      paused,
      stopped,
    })),
  };
}

/** The usual statuses are always counted, and any other where it occurs. */
const countEach = (usual: readonly string[], statuses: readonly string[]) =>
  Object.fromEntries(
    unique([...usual, ...statuses]).map((name) => [
      name,
      statuses.filter((each) => each === name).length,
    ]),
  );

export async function show({ id }: Input<'show'>, caller: Caller) {
  const owner = requireSpecOrTask(await open(caller), id);
  return 'spec' in owner ? showTask(owner) : showSpec(owner);
}

export async function cat({ id }: Input<'cat'>, caller: Caller) {
  const owner = requireSpecOrTask(await open(caller), id);
  if ('spec' in owner && owner.entry) return { id: owner.id, text: `${writtenAt(owner.entry)}\n` };
  const body =
    'spec' in owner || owner.supports('records') ? owner.body : (owner.body ?? owner.files[0]);
  if (!body || body.problem)
    throw new Refusal(
      'body-missing',
      `The body of ${owner.id} ${body?.problem?.reason ?? 'does not exist'}.`,
      'See "specrill check".',
    );
  return { id: owner.id, text: body.text };
}

export async function readyTasks(input: Input<'ready.tasks'>, caller: Caller) {
  const session = openSession(caller);
  const spec = requireSpec(await readProjectForWork(session), input.spec);
  const awaited = specBlockers(spec);
  const all = awaited.length > 0 ? [] : inWorkOrder(spec).filter((task) => !isSettled(task));
  const started = all.filter((task) => task.progress.status === 'in_progress');
  const blockers = (task: Task) =>
    task.progress.status === 'todo'
      ? holdsOf(task).flatMap(namesOf)
      : [`status=${statusNameOf(task)}`];
  return {
    spec: spec.id,
    actor: await findActor(session),
    ready: all
      .filter(isRunnable)
      .map(describeTask)
      .map(({ id, title, depends_on }) => ({ id, title, depends_on })),
    in_progress: started.map((task) => ({
      id: task.id,
      title: task.title,
      assignee: task.assignee ?? null,
    })),
    blocked: all
      .filter((task) => !isRunnable(task) && !started.includes(task))
      .map((task) => ({ id: task.id, title: task.title, blocked_by: blockers(task) })),
    ...(awaited.length > 0 && { blocked_by_specs: awaited }),
    ...waitingKey(holdsIn([spec])),
  };
}

const namesOf = ({ kind, ids }: Hold): readonly string[] =>
  kind === 'dependency' ? ids : [kind === 'question' ? `question=${ids[0] ?? ''}` : kind];

/** Absent when empty, so that the result is then flowctl's. */
export const waitingKey = (waiting: readonly Hold[]): { waiting?: readonly Hold[] } =>
  waiting.length > 0 ? { waiting } : {};

export async function readySpecs(_input: Input<'ready.specs'>, caller: Caller) {
  const all = (await readProjectForWork(openSession(caller))).specs
    .filter(({ isOpen }) => isOpen)
    .map((spec) => {
      const ready = spec.ready;
      return {
        id: spec.id,
        ready,
        readySignal: ready ? 'local' : 'none',
        blockedBy: specBlockers(spec),
        hasSpec: spec.body !== undefined,
        ...waitingKey(holdsOf(spec)),
      };
    });
  return { specs: all, count: all.length };
}
