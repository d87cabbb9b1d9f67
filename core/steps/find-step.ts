import { describeGaps } from '../evidence/established/gap';
import { needsReview } from '../specs/review-policy';
import { isFinished } from '../specs/status';
import { makeStep, show, specrill } from './calls';
import { closedStep, deliveryStep, isMerged } from './delivery-steps';
import { evidenceStep, findingsStep, reviewStep } from './evidence-steps';
import { branchStep, commitStep, returnStep, unfinishedStep } from './git-steps';
import { tipOf } from './position';
import { brokenGround, needsQa, progressOf } from './progress';
import { holdStep, planStep, releaseStep, writingStep } from './spec-steps';
import { decideStage, type Decision } from './stage';
import type { Standing } from './standing';
import type { Step, StepName } from './step';
import { brokenStep, idleStep, runStep, taskStep } from './work-steps';

/** The one thing to do next for a spec: the first command of the stage that the pilot would run. */
export function findStep(standing: Standing): Step {
  const own = firstStep(standing);
  const { run, spec } = standing;
  // Another spec's run has the work tree, so only this one's files can be written meanwhile.
  const isTaken =
    run !== undefined && !run.task.startsWith(`${spec.id}.`) && !ON_PAPER.has(own.name);
  const step = (isTaken ? runStep(standing) : undefined) ?? own;
  return { ...step, spec: step.spec ?? spec.id };
}

const ON_PAPER = new Set<StepName>([
  'write-spec',
  'fix-spec',
  'answer',
  'plan',
  'review-plan',
  'ready',
  'done',
]);

function firstStep(standing: Standing): Step {
  const { spec, run, position } = standing;
  if (position?.unfinished) return unfinishedStep(position.unfinished);
  if (spec.done) return closedStep(standing);
  // Its plan and reviews are committed on its branch, so from any other they would seem to be missing.
  const early =
    (run || isMerged(standing) ? undefined : returnStep(standing)) ??
    holdStep(standing) ??
    writingStep(standing);
  if (early) return early;
  const decision = stageIn(standing);
  switch (decision.next) {
    case 'plan':
      return planStep(standing);
    case 'plan-review':
      return (
        findingsStep(standing, 'plan_review') ??
        (position && !position.head ? commitStep(standing) : undefined) ??
        reviewStep(standing, 'plan', spec.id, 'Its plan has not passed a review as it is now.')
      );
    case 'work':
      return isFinished(spec) ? finishingStep(standing, decision) : workStep(standing);
    case 'human':
      return humanStep(standing, decision);
    case 'probe':
    case 'qa':
    case 'make-pr':
    case 'land':
      return finishingStep(standing, decision);
  }
}

function stageIn(standing: Standing): Decision {
  const { spec, facts, gaps, unmerged, env, actor, running, position, origin } = standing;
  const progress = progressOf(spec, facts, {
    mayResume: ({ id, progress: { status }, assignee = actor }) =>
      status === 'in_progress' && (id === running || assignee === actor),
    // The pilot makes its one task by itself. Anyone else has to write it.
    plans: true,
    reviews: needsReview({ spec, env }),
  });
  const broken = brokenGround(gaps, unmerged);
  return decideStage(
    { spec, progress, unmerged, broken: broken.length > 0 ? describeGaps(broken) : undefined },
    origin && {
      prs: origin.prs,
      tip: position && tipOf(position, spec.branch),
      needsQa: needsQa(spec, facts),
    },
  );
}

function workStep(standing: Standing): Step {
  if (standing.spec.tasks.length === 0) return releaseStep(standing) ?? planStep(standing);
  return runStep(standing) ?? releaseStep(standing) ?? branchStep(standing) ?? taskStep(standing);
}

const finishingStep = (standing: Standing, decision: Decision): Step =>
  (standing.origin?.prs.length ? undefined : (brokenStep(standing) ?? evidenceStep(standing))) ??
  deliveryStep(standing, decision);

function humanStep(standing: Standing, decision: Decision): Step {
  const { spec, unmerged } = standing;
  const { id } = spec;
  const reason = `${id} cannot go on: ${decision.why.replace(/\.$/, '')}.`;
  if (unmerged.length > 0)
    return makeStep('work', 'person', reason, specrill(['work', id], 'work', { spec: id }));
  if (isFinished(spec)) return finishingStep(standing, decision);
  return (
    brokenStep(standing) ?? idleStep(standing) ?? makeStep('decide', 'person', reason, show(id))
  );
}
