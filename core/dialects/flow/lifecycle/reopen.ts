import type { Spec, Task } from '../../../specs/project';
import { isExcused } from '../../../specs/review-policy';
import type { Fields } from '../../../store/record-write';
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
  return [
    updateSpec(spec, now, reopenedFields(spec)),
    ...writeSettled(spec.done ? spec.tasks.filter((task) => task !== starting) : []),
  ];
}

const reopenedFields = (spec: Spec): Fields => ({
  status: 'open',
  retired: undefined,
  close_override: undefined,
  ...excuseTakenBack(spec),
});

/** What a changed task does to its spec: the excuse from review was for the work as it stood. */
export const planChangedWork = (spec: Spec, now: string): Write[] =>
  isExcused(spec) ? [updateSpec(spec, now, excuseTakenBack(spec))] : [];

/** What a new task does to its spec. */
export const planNewWork = (spec: Spec, now: string): Write[] =>
  spec.done ? planReopen(spec, now) : planChangedWork(spec, now);

/** The sidecar's part in that, for a plan that changes the sidecar itself. */
export const fieldsForNewWork = (spec: Spec): Fields =>
  spec.done ? reopenedFields(spec) : excuseTakenBack(spec);
