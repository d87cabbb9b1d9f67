import type { Facts } from '../../evidence/established/facts';
import { MAX_STRIKES, strikesOf } from '../../loop-state/strikes';
import { isGoal } from '../../specs/goals';
import type { Spec } from '../../specs/project';
import { waitingIn } from '../../specs/questions/waiting';
import { specBlockers } from '../../specs/readiness';
import { isBlank } from '../shared/direct-route';
import { isCompletionPassed, isPlanPassed } from '../shared/established';
import type { Tick } from '../shared/runner';
import { qaReceiptPath, reviewsAreOn } from '../shared/spec-steps';
import { isResumable } from '../shared/task-steps';
import type { Candidate, SpecProgress } from './decisions';

export function candidateOf(spec: Spec, actor: string): Candidate {
  const { snapshot } = spec.project;
  const holders = spec.tasks.flatMap(
    (task) => (task.progress.status === 'in_progress' && task.assignee) || [],
  );
  const strikes = strikesOf(snapshot.layout).read().get(spec.id)?.count ?? 0;
  return {
    id: spec.id,
    blockers: specBlockers(spec),
    goal: isGoal(spec),
    parked: waitingIn(spec).length > 0,
    heldBy: holders.find((holder) => holder !== actor || actor === 'unknown'),
    struckOut: strikes >= MAX_STRIKES && spec.project.config.tracker.readyState !== undefined,
  };
}

export const progressIn = (tick: Tick, spec: Spec, facts: Facts): SpecProgress => ({
  tasks: spec.tasks.map((task) => (isResumable(tick, task) ? 'resumable' : task.progress.status)),
  noPlan: spec.skipsPlan || (spec.tasks.length === 0 && !isPlanWanted(tick, spec)),
  blank: isBlank(spec),
  planDoubted: spec.planReview !== undefined && !isPlanPassed(spec, facts),
  reviews: reviewsAreOn(tick, spec),
  planShipped: isPlanPassed(spec, facts),
  completionShipped: isCompletionPassed(spec, facts),
});

const isPlanWanted = ({ options }: Tick, { project }: Spec) =>
  options.plan ?? project.settings.plans;

export const isQaFresh = ({ id }: Spec, { receipts }: Facts): boolean =>
  receipts.some(
    ({ file, record, current }) =>
      file.path === qaReceiptPath(id) && record.id === id && record.qa_outcome && current,
  );
