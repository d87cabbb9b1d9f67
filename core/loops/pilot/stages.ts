import { unique } from '../../base/collections';
import { planDigest } from '../../evidence/review/subject';
import { create } from '../../operations/evidence/pr';
import { review } from '../../operations/evidence/review';
import { BEFORE_PR } from '../../pr/publish';
import { documentsOf } from '../../runs/documents';
import type { Spec } from '../../specs/project';
import { inWorkOrder, isRunnable } from '../../specs/readiness';
import { fireIn } from '../../trackers/sync/notify';
import { plan, reviewPlan, writeTasks } from '../shared/plan-steps';
import type { Tick } from '../shared/runner';
import {
  commitRecords,
  feedbackOf,
  latestReceipt,
  readSpec,
  requireMendable,
  reviewsAreOn,
} from '../shared/spec-steps';
import { workTask } from '../shared/task-steps';
import type { Stage } from './decisions';
import { isResumable, liveCriteria } from './facts';
import { qa } from './qa';

/** Returns a few words on what happened. Whether that is progress is judged afterwards, from the files. */
export const runStage = (tick: Tick, id: string, stage: Stage): Promise<string> =>
  ({ plan, 'plan-review': reviewPlan, work, qa, 'make-pr': makePr })[stage](tick, id);

/** Every task that can run, then the completion review. What that wants becomes a task too. */
async function work(tick: Tick, id: string): Promise<string> {
  const said: string[] = [];
  do {
    const spec = await readSpec(tick, id);
    const tasks = inWorkOrder(spec);
    const task = tasks.find((each) => isResumable(tick, each)) ?? tasks.find(isRunnable);
    if (tasks.length === 0) {
      await addTask(tick, spec, spec.title, 'Carry out the whole spec.', liveCriteria(spec));
    } else if (task) {
      const { status, reason } = await workTask(tick, task.id);
      said.push(reason);
      if (status === 'unchanged' || status === 'failing') break;
    } else if (tasks.some((each) => each.progress.status !== 'done')) {
      said.push('no open task can run');
      break;
    } else if (!reviewsAreOn(tick, spec) || (await reviewCompletion(tick, spec))) {
      if (reviewsAreOn(tick, spec)) said.push('its completion review says SHIP');
      break;
    }
  } while (said.length === 0 || (await tick.mayGoOn()));
  return said.join('; ');
}

/** False if it wants more work, for which there is then a task. */
export async function reviewCompletion(tick: Tick, spec: Spec): Promise<boolean> {
  const { id } = spec;
  const last = latestReceipt(spec, 'completion_review')?.record;
  const head = await tick.tools.git('rev-parse', 'HEAD');
  const standing = last?.plan_sha256 === planDigest(spec) && last.head === head ? last : undefined;
  const { verdict } =
    standing ??
    (await review({ kind: 'completion', id, backend: tick.options.review }, tick.session));
  requireMendable(id, verdict);
  if (verdict === 'SHIP') {
    await commitRecords(tick, id, `review ${id}`);
    return true;
  }
  const receipt = latestReceipt(await readSpec(tick, id), 'completion_review');
  const unmet = liveCriteria(spec).filter((each) => receipt?.record.unaddressed?.includes(each));
  await addTask(
    tick,
    spec,
    'Address the completion review',
    feedbackOf(receipt).replace(/^/gm, '> '),
    unmet,
  );
  return false;
}

/** Its scope is that of the other tasks together. */
export function addTask(
  tick: Tick,
  spec: Spec,
  title: string,
  description: string,
  satisfies: string[],
) {
  const paths = unique(spec.tasks.flatMap((task) => documentsOf(task).paths));
  const task = {
    title,
    description,
    satisfies,
    acceptance: ['The spec holds, and the gates pass.'],
    touches: paths.length > 0 ? paths : ['**'],
    after: [],
  };
  return writeTasks(tick, spec.id, { tasks: [task] }, true);
}

async function makePr(tick: Tick, id: string): Promise<string> {
  // Here too, so that what it changes is committed before the push.
  await fireIn(tick, { name: 'makePr', id, text: BEFORE_PR });
  await commitRecords(tick, id, `pr artifact ${id}`);
  return (await create({ spec: id }, tick.session)).message;
}
