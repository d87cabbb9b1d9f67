import { MAX_LISTED, type ListedPr } from '../../host/gh';
import type { Progress } from '../../specs/project';
import { handBack } from '../shared/idle';

// The pilot's decisions, as pure functions. Each answer comes with its reason.

export type Stage = 'plan' | 'plan-review' | 'work' | 'qa' | 'make-pr';

export interface Candidate {
  readonly id: string;
  /** The specs that it waits for. */
  readonly blockers: readonly string[];
  readonly parked: boolean;
  readonly goal?: boolean;
  /** Another actor who has claimed one of its tasks. */
  readonly heldBy: string | undefined;
  /** It has two strikes, and a tracker would only make it ready again. */
  readonly struckOut: boolean;
}

export function findSkip({
  id,
  blockers,
  parked,
  goal,
  heldBy,
  struckOut,
}: Candidate): string | undefined {
  if (goal) return 'it is a goal, which is built through its children';
  if (parked) return 'it has an open question';
  if (heldBy !== undefined) return `${heldBy} has claimed one of its tasks`;
  if (struckOut)
    return `it made no progress twice: to retry, run "specrill pilot strikes clear ${id}"`;
  return blockers.length > 0 ? `blocked by ${blockers.join(', ')}` : undefined;
}

export interface SpecProgress {
  /** `resumable` is a task in progress under a loop's own run in this work tree. */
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

/** What is read again after a stage. No word of an agent is in it. */
export interface Observed extends Pick<
  SpecProgress,
  'tasks' | 'planShipped' | 'completionShipped'
> {
  readonly qaFresh: boolean;
  readonly prOpen: boolean;
}

export function hasAdvanced(
  stage: Stage,
  before: Pick<SpecProgress, 'tasks' | 'completionShipped'>,
  after: Observed,
): boolean {
  // The loop claims a task by itself, so a claim is no progress.
  const count = ({ tasks }: typeof before, status: string) =>
    tasks.filter((each) => each === status).length;
  switch (stage) {
    case 'plan':
      return after.tasks.length > 0;
    case 'plan-review':
      return after.planShipped;
    case 'work':
      return (
        count(after, 'blocked') <= count(before, 'blocked') &&
        (count(after, 'done') > count(before, 'done') ||
          (after.completionShipped && !before.completionShipped))
      );
    case 'qa':
      return after.qaFresh;
    case 'make-pr':
      return after.prOpen;
  }
}
