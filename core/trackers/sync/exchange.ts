import type { Issue } from '../tracker';
import { pullBody, pushBody } from './body';
import { mirrorQuestions, pullComments } from './comments';
import { projectDependencies } from './relations';
import { pullReady, pushStatus } from './status';
import type { PrEvidence } from './status-step';
import type { Sync } from './sync';

export type Direction = 'pull' | 'push' | 'reconcile';

/** A conflict in the body ends it, so that neither side is written. */
export async function exchange(
  sync: Sync,
  issue: Issue,
  direction: Direction,
  pr?: PrEvidence,
): Promise<void> {
  const pulled = direction === 'push' ? undefined : await pullBody(sync, issue);
  if (direction !== 'push') {
    if (!pulled) return;
    await pullComments(sync, issue);
    await pullReady(sync, issue);
  }
  if (direction === 'pull') return;
  await pushBody(sync, issue, await projectDependencies(sync, issue), pulled);
  await mirrorQuestions(sync, issue);
  await pushStatus(sync, issue, pr);
}
