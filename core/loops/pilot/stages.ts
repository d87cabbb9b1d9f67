import { BEFORE_PR, publish } from '../../pr/publish';
import { inWorkOrder, isRunnable } from '../../specs/readiness';
import { isExcused } from '../../specs/review-policy';
import { isFinished } from '../../specs/status';
import { notifyTrackerInLoop } from '../../trackers/sync/notify';
import { reviewCompletion } from '../shared/completion-review';
import { addImplicitTask } from '../shared/direct-route';
import { requireEstablished } from '../shared/established';
import { describeIdle } from '../shared/idle';
import { plan, reviewPlan } from '../shared/plan-steps';
import type { Tick } from '../shared/runner';
import { commitRecords, readSpec, reviewsAreOn } from '../shared/spec-steps';
import { isResumable, workTask } from '../shared/task-steps';
import type { Stage } from '../../steps/stage';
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
      await addImplicitTask(tick, id);
    } else if (task) {
      const { status, reason } = await workTask(tick, task.id);
      said.push(reason);
      if (status === 'unchanged' || status === 'failing') break;
    } else if (!isFinished(spec)) {
      said.push(describeIdle(spec));
      break;
    } else if (!reviewsAreOn(tick, spec) || isExcused(spec)) {
      break;
    } else if (await reviewCompletion(tick, spec)) {
      said.push('its completion review says SHIP');
      break;
    }
  } while (said.length === 0 || (await tick.mayGoOn()));
  return said.join('; ');
}

async function makePr(tick: Tick, id: string): Promise<string> {
  // What QA found is for a person to weigh, in the draft. It keeps the spec open.
  const found = await requireEstablished(tick, id, ({ review }) => review === 'qa_verdict');
  // Here too, so that what it changes is committed before the push.
  await notifyTrackerInLoop(tick, { name: 'makePr', id, text: BEFORE_PR });
  await commitRecords(tick, id, `pr artifact ${id}`);
  const { closeOnBranch } = (await readSpec(tick, id)).project.settings;
  const request = {
    spec: id,
    close: closeOnBranch && found.length === 0,
    review: tick.options.review,
  };
  return (await publish(tick.session, request, false)).message;
}
