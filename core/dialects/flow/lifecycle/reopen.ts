import type { Spec, Task } from '../../../specs/project';
import { isExcused } from '../../../specs/review-policy';
import type { Write } from '../../../store/write';
import { updateSpec } from '../record-plans';
import { writeSettled } from './close';
import { excuseTakenBack } from './review-status';

/**
 * Retired tasks stay retired. A task that counts as done only since its spec is closed gets that
 * in writing, or it would become work again. `starting` is the one task that should.
 */
export function planReopen(spec: Spec, now: string, starting?: Task): Write[] {
  if (spec.isOpen) return [];
  const fields = {
    status: 'open',
    retired: undefined,
    close_override: undefined,
    ...excuseTakenBack(spec),
  };
  return [
    updateSpec(spec, now, fields),
    ...writeSettled(spec.done ? spec.tasks.filter((task) => task !== starting) : []),
  ];
}

/** What a changed task does to its spec: the excuse from review was for the work as it stood. */
export const planChangedWork = (spec: Spec, now: string): Write[] =>
  isExcused(spec) ? [updateSpec(spec, now, excuseTakenBack(spec))] : [];

/** What a new task does to its spec. */
export const planNewWork = (spec: Spec, now: string): Write[] =>
  spec.done ? planReopen(spec, now) : planChangedWork(spec, now);
