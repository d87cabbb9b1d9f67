import type { SpecProgress, Stage } from '../../steps/stage';

// The pilot's decisions, as pure functions. Each answer comes with its reason.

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
