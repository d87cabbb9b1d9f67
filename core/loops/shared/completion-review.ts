import { unique } from '../../base/collections';
import { freshnessOf, loadEvidenceFacts } from '../../evidence/freshness';
import { review } from '../../operations/evidence/review';
import { documentsOf } from '../../runs/documents';
import type { Spec } from '../../specs/project';
import { writeTasks } from './plan-steps';
import type { Tick } from './runner';
import { liveCriteria } from '../../steps/progress';
import {
  commitRecords,
  feedbackOf,
  latestReceipt,
  readSpec,
  requireShipOrNeedsWork,
} from './spec-steps';

/** False if it wants more work, for which there is then a task. */
export async function reviewCompletion(tick: Tick, spec: Spec): Promise<boolean> {
  const { id } = spec;
  const last = latestReceipt(spec, 'completion_review');
  const { project } = spec;
  const isCurrent =
    last?.record.plan_sha256 &&
    freshnessOf(project, last, await loadEvidenceFacts(project, tick.git, [last])).current;
  const reusable = isCurrent ? last.record : undefined;
  const { verdict } =
    reusable ??
    (await review({ kind: 'completion', id, backend: tick.options.review }, tick.session));
  requireShipOrNeedsWork(id, verdict);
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
function addTask(tick: Tick, spec: Spec, title: string, description: string, satisfies: string[]) {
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
