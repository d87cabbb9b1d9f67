import { messageOf, Refusal } from '../../base/errors';
import { refusalFor } from '../../evidence/established/decide';
import { isSamePlace } from '../../host/files';
import {
  describeConflict,
  loadTaskWorkTrees,
  unmergedTasks,
  type TaskWorkTree,
} from '../../loop-state/task-work-trees';
import type { Input } from '../../operations/contracts';
import { documentsOf } from '../../runs/documents';
import { endOvertakenRuns } from '../../runs/end-run';
import { findLiveRun, loadLiveRuns } from '../../runs/record';
import { readProject, type Caller } from '../../session/session';
import { requireSpec } from '../../specs/lookup';
import type { Spec, Task } from '../../specs/project';
import { isGoal } from '../../specs/goals';
import { waitingIn } from '../../specs/questions/waiting';
import { describeBlockers, inWorkOrder, isRunnable, specBlockers } from '../../specs/readiness';
import { isExcused } from '../../specs/review-policy';
import { isDone, isFinished } from '../../specs/status';
import { notifyTrackerInLoop } from '../../trackers/sync/notify';
import { viewOnBranch } from '../shared/branch-view';
import { reviewCompletion } from '../shared/completion-review';
import { isBlank } from '../../steps/progress';
import { addImplicitTask } from '../shared/direct-route';
import { isCompletionPassed } from '../../steps/progress';
import { factsOf, findBrokenGround, gapsOf } from '../shared/established';
import { describeIdle } from '../shared/idle';
import { requireCleanTree, runLoop, type Tick, type TickOutcome } from '../shared/runner';
import {
  commitRecords,
  enterBranch,
  findUnapproved,
  readSpec,
  recordApproval,
  reviewsAreOn,
} from '../shared/spec-steps';
import { isLoopRun, isResumable, workTask } from '../shared/task-steps';
import { mergeTaskWorkTrees, resumeMerge } from './merge';
import { pickWave } from './waves';
import { openTaskWorkTree, recordTaskWorkTree, workInOwnTree } from './work-trees';

export const work = (input: Input<'work'>, caller: Caller) =>
  runLoop(caller, 'work', input, (tick) => workSpec(tick, input.spec, input.parallel ?? 1));

/** What kept a task from being done. After an error no further wave starts. */
interface Setback {
  readonly task: string;
  readonly reason: string;
  readonly isError: boolean;
}

async function workSpec(tick: Tick, typed: string, width: number): Promise<TickOutcome> {
  const named = requireSpec(await readProject(tick.session), typed);
  const { id } = named;
  const fields = { spec: id, stage: 'work' };
  const ending = (verdict: string, reason: string) => ({ verdict, fields: { ...fields, reason } });
  tick.intend(fields);
  if (!tick.session.dryRun) await resumeMerge(tick, id);
  const listed = await readSpec(tick, id);
  const { spec, tip } = await viewOnBranch(listed, tick.git);
  const obstacle = findObstacle(spec);
  if (obstacle) return ending(...obstacle);
  const broken = findBrokenGround(tick, spec, await factsOf(tick, spec, tip), tip);
  if (broken) return ending('NEEDS_HUMAN', broken);
  const unapproved = await findUnapproved(tick, listed, spec);
  if (unapproved) return ending('NEEDS_HUMAN', unapproved);
  await requireFreeTree(tick, spec);
  if (tick.session.dryRun) {
    const wave = nextWave(tick, spec, width, []).map((task) => task.id);
    return ending(
      'NO_WORK',
      `dry run: would work on ${wave.join(', ') || (spec.tasks.length > 0 ? 'no task' : 'its implicit task')}`,
    );
  }
  await enterBranch(tick, spec);
  await recordApproval(tick, id);
  if ((await readSpec(tick, id)).tasks.length === 0) await addImplicitTask(tick, id);
  // Otherwise each work tree would link the spec by itself.
  if (width > 1)
    await notifyTrackerInLoop(tick, { name: 'work.firstClaim', id, text: `Work on ${id} begins.` });
  const before = await readSpec(tick, id);
  const landed = landedIn(before);
  const setbacks = await workWaves(tick, id, width, landed.length);
  const after = await readSpec(tick, id);
  const gained = landedIn(after).filter((task) => !landed.includes(task));
  const isNewlyShipped =
    isShipped(after) && before.completionReview?.at !== after.completionReview?.at;
  const progress = [
    ...gained.map((task) => `${task} is done`),
    ...(isNewlyShipped ? ['its completion review says SHIP'] : []),
  ];
  const workTrees = loadTaskWorkTrees(tick.session.layout, id);
  const conflicts = workTrees.filter(({ state }) => state === 'conflict').map(describeConflict);
  const errors = setbacks.flatMap(({ isError, reason }) => (isError ? reason : []));
  if (conflicts.length + errors.length > 0)
    return ending('NEEDS_HUMAN', [...errors, ...conflicts].join(' '));
  const kept = workTrees.map(({ task, folder }) => `the work on ${task} is in ${folder}`);
  if (setbacks.length + kept.length > 0)
    return ending(
      'BLOCKED',
      [...setbacks.map(({ reason }) => reason), ...progress, ...kept].join('; '),
    );
  const against = gapsOf(tick, after, await factsOf(tick, after)).filter(
    (gap) => gap.kind === 'work' || (gap.task !== undefined && gap.evidence === 'contrary'),
  );
  if (against.length > 0)
    return ending('NEEDS_HUMAN', [...progress, refusalFor(against).message].join('; '));
  if (progress.length > 0) return ending('ADVANCED', progress.join('; '));
  return isAllLanded(after)
    ? ending('NO_WORK', 'every task is done')
    : ending('BLOCKED', describeIdle(after));
}

function findObstacle(spec: Spec): [verdict: string, reason: string] | undefined {
  const blockers = specBlockers(spec);
  if (spec.done) return ['NO_WORK', 'it is closed'];
  if (!spec.isOpen) return ['NO_WORK', `its status is ${spec.status}, not open`];
  if (isGoal(spec)) return ['NO_WORK', 'it is a goal: work on its children'];
  if (blockers.length > 0) return ['BLOCKED', `it waits for ${describeBlockers(spec)}`];
  if (waitingIn(spec).length > 0) return ['NEEDS_HUMAN', 'it has an open question'];
  if (spec.tasks.length > 0) return undefined;
  if (!spec.skipsPlan) return ['NO_WORK', 'it has no tasks: plan it first'];
  return isBlank(spec)
    ? ['NEEDS_HUMAN', 'it has no goal and no criteria to build from']
    : undefined;
}

/** What an interrupted run of this spec has changed is its own, and its scope still guards it. */
async function requireFreeTree(tick: Tick, spec: Spec): Promise<void> {
  const { layout } = tick.session;
  if (spec.tasks.some((task) => isResumable(tick, task))) return;
  await endOvertakenRuns(tick.session, (run) => !isLoopRun(run));
  const holder = loadLiveRuns(layout).find(({ root }) => isSamePlace(root, layout.root));
  if (holder)
    throw new Refusal(
      'work-tree-claimed',
      `The run of ${holder.task} is using this work tree.`,
      'Finish or cancel it first.',
    );
  await requireCleanTree(tick);
}

const isShipped = ({ completionReview }: Spec) => completionReview?.status === 'ship';

/** Status is shared by all work trees, so `done` alone does not put a task's work on this branch. */
function landedIn({ id, tasks, project }: Spec): string[] {
  const unmerged = unmergedTasks(project.snapshot.layout, id);
  return tasks.flatMap((task) =>
    task.progress.status === 'done' && !unmerged.includes(task.id) ? task.id : [],
  );
}

const isAllLanded = (spec: Spec) =>
  isFinished(spec) && landedIn(spec).length === spec.tasks.filter(isDone).length;

async function workWaves(
  tick: Tick,
  id: string,
  width: number,
  landed: number,
): Promise<Setback[]> {
  const setbacks: Setback[] = [];
  const holdsTree = (spec: Spec) => spec.tasks.some((task) => isResumable(tick, task));
  if (!holdsTree(await readSpec(tick, id))) {
    await commitRecords(tick, id, `plan ${id}`);
    await mergeTaskWorkTrees(tick, id);
  }
  do {
    const spec = await readSpec(tick, id);
    const wave = nextWave(tick, spec, width, setbacks);
    if (wave.length > 0) {
      setbacks.push(...(await workWave(tick, spec, wave, width)));
      if (holdsTree(spec)) break;
      await requireCleanTree(tick);
      await commitRecords(tick, id, `record ${id}`);
      await mergeTaskWorkTrees(tick, id);
    } else {
      const isDue =
        isAllLanded(spec) &&
        reviewsAreOn(tick, spec) &&
        !isExcused(spec) &&
        (!isCompletionPassed(spec, await factsOf(tick, spec)) || landed < landedIn(spec).length);
      if (!isDue || (await reviewCompletion(tick, spec))) break;
    }
  } while (!setbacks.some(({ isError }) => isError) && (await tick.mayGoOn()));
  return setbacks;
}

/** What was interrupted comes first, wherever it ran. A task is tried once in a command. */
function nextWave(tick: Tick, spec: Spec, width: number, setbacks: readonly Setback[]): Task[] {
  const { layout } = tick.session;
  const tasks = inWorkOrder(spec);
  const inPlace = tasks.find((task) => isResumable(tick, task));
  if (inPlace) return [inPlace];
  const unmerged = unmergedTasks(layout, spec.id);
  const held = tasks.filter(({ id }) => unmerged.includes(id));
  const isUntried = ({ id }: Task) => !setbacks.some(({ task }) => task === id);
  const resumed = held.filter(
    (task) => isUntried(task) && (isRunnable(task) || findLiveRun(layout, task.id)),
  );
  if (resumed.length > 0) return resumed.slice(0, width);
  const runnable = tasks.filter(
    (task) => !held.includes(task) && isUntried(task) && isRunnable(task),
  );
  return pickWave(runnable.map(contenderOf), held.map(contenderOf), width).map(({ task }) => task);
}

const contenderOf = (task: Task) => ({
  task,
  id: task.id,
  paths: documentsOf(task).paths,
  after: task.edges.flatMap(({ target }) => target?.id ?? []),
});

async function workWave(
  tick: Tick,
  spec: Spec,
  wave: readonly Task[],
  width: number,
): Promise<Setback[]> {
  tick.say(`${spec.id}: ${wave.map(({ id }) => id).join(', ')}`);
  const known = loadTaskWorkTrees(tick.session.layout, spec.id);
  const workTrees = new Map<Task, TaskWorkTree>();
  // One at a time: git does not guard its list of work trees against two writers.
  for (const task of wave) {
    const workTree = known.find((each) => each.task === task.id);
    if (workTree ?? (width > 1 && !isResumable(tick, task)))
      workTrees.set(
        task,
        await openTaskWorkTree(tick, workTree ?? (await recordTaskWorkTree(tick, task))),
      );
  }
  const ends = await Promise.all(
    wave.map(async (task): Promise<Setback[]> => {
      const workTree = workTrees.get(task);
      const setback = (reason: string, isError: boolean) => {
        tick.say(reason);
        return [{ task: task.id, reason, isError }];
      };
      try {
        const { status, reason } = await (workTree
          ? workInOwnTree(tick, workTree)
          : workTask(tick, task.id));
        return status === 'done' ? [] : setback(reason, false);
      } catch (error) {
        return setback(`${task.id}: ${messageOf(error).replace(`${task.id}: `, '')}`, true);
      }
    }),
  );
  return ends.flat();
}
