import { excerpt, listed } from '../base/prose';
import type { Blocker } from './record';

export const DECISIONS = [
  'allow-once',
  'expand',
  'reject',
  'release',
  'confirm',
  'simplify',
  'accept-history',
] as const;
export type Decision = (typeof DECISIONS)[number];

/** What a person may decide about each kind of blocker. */
export const CHOICES: Readonly<Record<Blocker['kind'], readonly Decision[]>> = {
  scope: ['allow-once', 'expand', 'reject'],
  brake: ['release'],
  comprehension: ['confirm', 'simplify', 'reject'],
  budget: ['confirm', 'reject'],
  manual: ['confirm', 'reject'],
};

export function describeBlocker(blocker: Blocker): string {
  switch (blocker.kind) {
    case 'scope':
      return `${blocker.write ? 'Write to' : 'Keep changes to'} ${listed(blocker.paths.map((file) => excerpt(file, 200)))}, outside the run's scope?`;
    case 'brake':
      return `${excerpt(blocker.check)} gave the same result three times (${blocker.pattern}). Continue?`;
    case 'comprehension':
      return `Do you understand this change? ${blocker.explanation}`;
    case 'budget':
      return `Allow ${excerpt(blocker.check)}, ${blocker.fullSuite ? 'a full test suite' : 'beyond the budget of commands'}? The agent's reason: ${excerpt(blocker.reason, 400)}`;
    case 'manual':
      return `Check by hand: ${blocker.instruction}`;
  }
}
