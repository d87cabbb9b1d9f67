import { listed } from '../base/prose';
import { MAX_LISTED, type ListedPr } from '../host/gh';
import type { Progress, Spec } from '../specs/project';
import { passesCompletionReview } from '../specs/review-policy';
import { isFinished } from '../specs/status';

/** What the pilot does in one tick. `next` gives it as several steps. */
export type Stage = 'plan' | 'plan-review' | 'work' | 'qa' | 'make-pr';

export interface StageFacts {
  readonly spec: Spec;
  readonly progress: SpecProgress;
  /** The tasks whose work waits in a work tree of its own. */
  readonly unmerged: readonly string[];
  /** Why nothing more may be built on the tasks that are done. */
  readonly broken: string | undefined;
}

/** The one answer, for the pilot and for `next`. It is `probe` if it depends on pull requests and none are given. */
export function decideStage(
  { spec, progress, unmerged, broken }: StageFacts,
  probed?: Probed,
): Decision {
  if (unmerged.length > 0)
    return {
      next: 'human',
      why: `${listed(unmerged)} must be merged first: run "specrill work ${spec.id}"`,
    };
  const decision = stageOf(progress);
  const own: Decision = broken ? { next: 'human', why: broken } : decision;
  // Land's fixes make the completion review stale. With a pull request, that is land's concern.
  const wasOver = decision.next === 'work' && isFinished(spec) && passesCompletionReview(spec);
  if (decision.next !== 'probe' && !spec.done && !wasOver) return own;
  if (!probed) return { next: 'probe', why: 'its tasks are done' };
  const isOwn = probed.prs.length === 0 && (broken !== undefined || (wasOver && !spec.done));
  return isOwn ? own : afterProbe(probed);
}

export interface SpecProgress {
  /** `resumable` is a task in progress that the caller may go on with. */
  readonly tasks: readonly (Progress['status'] | 'resumable')[];
  /** It is built through one implicit task, or will be. */
  readonly noPlan: boolean;
  /** It has no goal and no criteria. */
  readonly blank?: boolean;
  /** A plan review has been given, and does not pass it as it is now. */
  readonly planDoubted?: boolean;
  readonly reviews: boolean;
  readonly planShipped: boolean;
  readonly completionShipped: boolean;
}

export interface Decision {
  /** `probe` asks GitHub before it decides, and `land` hands the spec on. */
  readonly next: Stage | 'probe' | 'land' | 'human';
  readonly why: string;
}

export function stageOf({
  tasks,
  noPlan,
  blank,
  planDoubted,
  reviews,
  planShipped,
  completionShipped,
}: SpecProgress): Decision {
  if (tasks.includes('unknown')) return { next: 'human', why: "a task's status is not known" };
  if (tasks.length === 0 && !noPlan) return { next: 'plan', why: 'it has no tasks' };
  if (tasks.length > 0 && tasks.every((status) => status === 'retired'))
    return { next: 'human', why: 'all its tasks are retired: add a task, or reset one' };
  if (reviews && (noPlan ? planDoubted : !planShipped))
    return { next: 'plan-review', why: 'its plan has not passed a review' };
  if (tasks.length === 0)
    return blank
      ? { next: 'human', why: 'it has no goal and no criteria to build from' }
      : { next: 'work', why: 'it needs no plan' };
  if (tasks.includes('resumable')) return { next: 'work', why: 'a run was interrupted' };
  if (tasks.includes('todo') || tasks.includes('blocked'))
    return { next: 'work', why: 'it has open tasks' };
  if (tasks.includes('in_progress'))
    return {
      next: 'human',
      why: `its remaining tasks are in progress outside a loop: finish each, or ${handBack('<task>')}`,
    };
  if (reviews && !completionShipped)
    return { next: 'work', why: 'it has not approved its completion review' };
  return { next: 'probe', why: 'its tasks are done' };
}

export interface Probed {
  readonly prs: readonly Pick<ListedPr, 'state' | 'url' | 'headRefOid' | 'mergedAt'>[];
  readonly tip: string | undefined;
  readonly needsQa: boolean;
}

export function afterProbe({ prs, tip, needsQa }: Probed): Decision {
  const human = (why: string): Decision => ({ next: 'human', why });
  if (prs.length >= MAX_LISTED) return human(`its branch has ${MAX_LISTED} or more pull requests`);
  const open = prs.find(({ state }) => state === 'OPEN');
  if (open) return { next: 'land', why: `${open.url} is open` };
  const merged = prs
    .filter(({ state }) => state === 'MERGED')
    .toSorted((a, b) => (a.mergedAt ?? '').localeCompare(b.mergedAt ?? ''))
    .at(-1);
  // Land takes an open pull request beside a merged one for a mistake, so later work needs a branch of its own.
  if (merged)
    return human(
      tip === undefined || tip === merged.headRefOid
        ? `${merged.url} is merged, but the spec is still open: run "specrill land"`
        : `its branch has new commits since ${merged.url} was merged: set a new branch with "specrill spec set-branch"`,
    );
  if (prs[0]) return human(`${prs[0].url} was closed without a merge`);
  if (tip === undefined)
    return human(
      'its tasks are done, but its branch does not exist: name the one that has their work with "specrill spec set-branch", or create it',
    );
  return needsQa
    ? { next: 'qa', why: 'it has no current QA receipt' }
    : { next: 'make-pr', why: 'it has no pull request' };
}

/** `task reset` refuses a task that is in progress, as flowctl does. */
export const handBack = (id: string): string =>
  `give it to the loop with "specrill block ${id} --reason <why>" and then "specrill task reset ${id}"`;
