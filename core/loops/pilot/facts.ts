import { loadQaHeads } from '../../evidence/freshness';
import { findReceipt } from '../../evidence/receipts';
import { MAX_STRIKES, strikesOf } from '../../loop-state/strikes';
import { isGoal } from '../../specs/goals';
import type { Spec } from '../../specs/project';
import { waitingIn } from '../../specs/questions/waiting';
import { specBlockers } from '../../specs/readiness';
import { passesCompletionReview, passesPlanReview } from '../../specs/review-policy';
import { isBlank } from '../shared/direct-route';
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

export const progressIn = (tick: Tick, spec: Spec): SpecProgress => ({
  tasks: spec.tasks.map((task) => (isResumable(tick, task) ? 'resumable' : task.progress.status)),
  noPlan: spec.skipsPlan || (spec.tasks.length === 0 && !isPlanWanted(tick, spec)),
  blank: isBlank(spec),
  planDoubted: spec.planReview !== undefined && !passesPlanReview(spec),
  reviews: reviewsAreOn(tick, spec),
  planShipped: passesPlanReview(spec),
  completionShipped: passesCompletionReview(spec),
});

const isPlanWanted = ({ options }: Tick, { project }: Spec) =>
  options.plan ?? project.settings.plans;

export async function isQaFresh(
  { git }: Tick,
  { project, id }: Spec,
  tip: string | undefined,
): Promise<boolean> {
  const record = findReceipt(project, project.snapshot.file(qaReceiptPath(id)))?.record;
  if (!tip || record?.id !== id || !record.qa_outcome) return false;
  return (await loadQaHeads(git, tip)).includes(record.head_sha ?? '');
}
