import type { Facts } from '../../evidence/established/facts';
import { MAX_STRIKES, strikesOf } from '../../loop-state/strikes';
import { isGoal } from '../../specs/goals';
import type { Spec } from '../../specs/project';
import { waitingIn } from '../../specs/questions/waiting';
import { specBlockers } from '../../specs/readiness';
import { progressOf } from '../../steps/progress';
import type { SpecProgress } from '../../steps/stage';
import type { Tick } from '../shared/runner';
import { reviewsAreOn } from '../shared/spec-steps';
import { isResumable } from '../shared/task-steps';
import type { Candidate } from './decisions';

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

export const progressIn = (tick: Tick, spec: Spec, facts: Facts): SpecProgress =>
  progressOf(spec, facts, {
    mayResume: (task) => isResumable(tick, task),
    plans: tick.options.plan ?? spec.project.settings.plans,
    reviews: reviewsAreOn(tick, spec),
  });
