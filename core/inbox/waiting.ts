import type { RunReport } from '../runs/report';
import type { Project } from '../specs/project';
import {
  blocksOf,
  changedOf,
  conflictsOf,
  inboxOf,
  requestsOf,
  syncConflictsOf,
  undoneOf,
  unreadableOf,
} from './inbox';
import { stallsOf } from './stalls';

/**
 * The whole inbox, most urgent first. `spec` is a full id, or empty. `runs` are the reports of the
 * live runs: without them, only the requests that a run has recorded are known.
 */
export function waitingOf(project: Project, runs: readonly RunReport[] = []) {
  const requests = requestsOf(project, runs);
  return [
    ...requests,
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
    ...stallsOf(project, requests),
  ];
}

export type Waiting = ReturnType<typeof waitingOf>[number];
