import type { Spec } from '../../specs/project';
import { holdsIn } from '../../specs/readiness';

/** `task reset` refuses a task that is in progress, as flowctl does. */
export const handBack = (id: string): string =>
  `give it to the loop with "specrill block ${id} --reason <why>" and then "specrill task reset ${id}"`;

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
