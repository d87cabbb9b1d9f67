import { listed } from '../../base/prose';
import type { Override } from '../../specs/done-record';
import type { Spec, Task } from '../../specs/project';
import { needsReview, type ReviewContext } from '../../specs/review-policy';
import { describeProgress, isDone, isFinished, isSettled } from '../../specs/status';
import { criteriaGaps, uncoveredGaps } from './criteria-gaps';
import type { Facts } from './facts';
import { inOrder, isContrary, type Gap } from './gap';
import { proofGaps } from './proof-gaps';
import { findingGaps, findReviewGap } from './review-gaps';
import { workGaps } from './work-gaps';

// What is established about a task or a spec, and why not. No gaps means that it is established.

/** What decides whether a review is due. */
export type Policy = Pick<ReviewContext, 'env' | 'flag'>;

/**
 * The gaps of the spec and of its tasks. Gates and the completion review are judged on the whole,
 * since later work would void a result for one task.
 */
export function specGaps(spec: Spec, facts: Facts, policy: Policy): Gap[] {
  if (spec.retired) return [];
  const review = findReviewGap(spec, 'completion_review', facts);
  const gaps = [
    ...spec.tasks.flatMap((task) => taskGaps(task, facts)),
    ...(isShipped(spec, facts) ? [] : uncoveredGaps(spec)),
    ...(['completion_review', 'qa_verdict', 'plan_review'] as const).flatMap((type) =>
      findingGaps(spec, type, facts),
    ),
    ...(review && needsReview({ spec, ...policy }) ? [review] : []),
    ...gateGaps(spec, facts),
    ...proofGaps(spec, facts.proof),
  ];
  return inOrder(notOverridden(gaps, spec.override));
}

export function taskGaps(task: Task, facts: Facts): Gap[] {
  const { id, spec } = task;
  if (isSettled(task) && !isDone(task)) return [];
  const findings = findingGaps(task, 'impl_review', facts);
  if (!isDone(task)) {
    const text = `${id} is ${describeProgress(task)}.`;
    const next = 'Finish it, or retire the spec.';
    const gap = {
      kind: 'unfinished',
      evidence: 'missing',
      task: id,
      key: `unfinished ${id}`,
    } as const;
    return inOrder([...findings, { ...gap, text, next }]);
  }
  const gaps = [
    ...findings,
    ...(facts.work ? workGaps(task, facts.work.get(id)) : []),
    // A completion review judges every criterion, whichever task it was given to.
    ...criteriaGaps(task, facts.baselines).filter(
      (gap) => isContrary(gap) || !isShipped(spec, facts),
    ),
  ];
  return inOrder(notOverridden(notOverridden(gaps, overrideOf(task)), spec.override));
}

/** The gaps that a task would have if it were finished now. */
export function finishingGaps(task: Task, facts: Facts, policy: Policy): Gap[] {
  const { id, spec } = task;
  const { dirty } = facts.tree;
  const review =
    needsReview({ spec, task, ...policy }) && findReviewGap(task, 'impl_review', facts);
  const uncommitted: Gap = {
    kind: 'work',
    evidence: 'missing',
    task: id,
    text: `There are uncommitted changes in ${listed(dirty, 3)}.`,
    next: 'Commit them.',
    key: `uncommitted ${id}`,
  };
  return inOrder([
    ...findingGaps(task, 'impl_review', facts),
    ...(dirty.length > 0 ? [uncommitted] : []),
    ...workGaps(task, facts.work?.get(id), true),
    // Finishing it a second time would record the new words in silence.
    ...(isDone(task) ? criteriaGaps(task, facts.baselines).filter(isContrary) : []),
    ...gateGaps(spec, facts),
    ...(review ? [review] : []),
  ]);
}

const isShipped = (spec: Spec, facts: Facts) =>
  spec.completionReview?.status === 'ship' && !findReviewGap(spec, 'completion_review', facts);

function gateGaps({ project }: Spec, { gates }: Facts): Gap[] {
  return Object.keys(project.settings.gates).flatMap((gate): Gap[] => {
    const result = gates.get(gate);
    if (result === 'passed') return [];
    const run = `"specrill gate run --gate ${gate}"`;
    return [
      {
        kind: 'gates',
        evidence: result ? 'contrary' : 'missing',
        text: `The gate "${gate}" ${result ? 'failed' : 'has not passed'} on this code.`,
        next: result ? `Fix that, then run ${run}.` : `Run ${run}.`,
        key: `gates ${gate}`,
      },
    ];
  });
}

const notOverridden = (gaps: readonly Gap[], override: Override | undefined) =>
  gaps.filter((gap) => !override?.gaps.some(({ key }) => key === gap.key));

const overrideOf = ({ doneRecord }: Task) =>
  doneRecord === 'unreadable' ? undefined : doneRecord?.override;

/** Where a person has overridden the evidence, the spec first. */
export const overridesIn = (spec: Spec): (Override & { readonly id: string })[] => [
  ...(spec.override ? [{ ...spec.override, id: spec.id }] : []),
  ...spec.tasks.filter(isDone).flatMap((task) => {
    const override = overrideOf(task);
    return override ? [{ ...override, id: task.id }] : [];
  }),
];

/** Contrary evidence stops everyone. Missing evidence stops a person only where the project asks for it. */
export const stopsPerson = ({ project }: Spec, gap: Gap): boolean =>
  isContrary(gap) ||
  (gap.kind === 'proof' && project.settings.prove.require) ||
  project.settings.requireEvidence.some((kind) => kind === gap.kind);

/** What a reader has to be told. That nobody has yet run a gate or a review is no news, unless it stops the close. */
export const gapsToShow = (spec: Spec, facts: Facts): Gap[] =>
  specGaps(spec, facts, { env: {} }).filter(
    (gap) =>
      isContrary(gap) ||
      gap.kind === 'finding' ||
      gap.kind === 'work' ||
      (isFinished(spec) && stopsPerson(spec, gap)),
  );

/** For the lens and the views: also a review that is recorded as passed, and no longer holds. */
export function gapsOnDisplay(spec: Spec, facts: Facts | undefined): Gap[] {
  if (!facts || spec.done || !spec.supports('records')) return [];
  const stale = [
    spec.planReview?.status === 'ship' && findReviewGap(spec, 'plan_review', facts),
    spec.completionReview?.status === 'ship' && findReviewGap(spec, 'completion_review', facts),
  ].flatMap((gap) => gap || []);
  const shown = gapsToShow(spec, facts);
  return [...shown, ...stale.filter((gap) => !shown.some(({ key }) => key === gap.key))];
}

/** One sentence for who and why, and then what they went against. */
export const describeOverride = ({ id, by, at, reason, gaps }: Override & { id: string }) => [
  `${by} forced ${id} on ${at.slice(0, 10)}${reason ? `: ${reason}` : ', and gave no reason.'}`,
  ...gaps.map(({ text }) => `Despite this: ${text}`),
];
