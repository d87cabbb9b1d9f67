import type { RunReport } from '../runs/report';
import type { Project } from '../specs/project';
import {
  blocksOf,
  changedOf,
  conflictsOf,
  inboxOf,
  requestsOf,
  stallsOf,
  syncConflictsOf,
  undoneOf,
  unreadableOf,
} from './inbox';

/**
 * The whole inbox, most urgent first. `spec` is a full id, or empty. `runs` are the reports of the
 * live runs: without them, only the requests that a run has recorded are known.
 */
export const waitingOf = (project: Project, runs: readonly RunReport[] = []) => [
  ...requestsOf(project, runs),
  ...conflictsOf(project),
  ...syncConflictsOf(project),
  ...unreadableOf(project),
  ...inboxOf(project).map(({ spec, ...question }) => ({
    ...question,
    kind: 'question' as const,
    spec: spec.id,
  })),
  ...changedOf(project),
  ...blocksOf(project),
  ...undoneOf(project),
  ...stallsOf(project),
];

export type Waiting = ReturnType<typeof waitingOf>[number];
