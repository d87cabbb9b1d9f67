import type { Spec } from '../../specs/project';
import { holdsIn } from '../../specs/readiness';
import { handBack } from '../../steps/stage';

/** Why a loop that has nothing to resume cannot start any of the unfinished tasks. */
export function describeIdle(spec: Spec): string {
  const reasons = [
    ...holdsIn([spec]).map(({ text }) => text.replace(/\.$/, '')),
    ...spec.tasks
      .filter(({ progress }) => progress.status === 'in_progress')
      .map(({ id }) => `${id} is in progress outside this loop: finish it, or ${handBack(id)}`),
  ];
  return ['no open task can run', ...reasons].join('; ');
}
