import { unique } from '../base/collections';
import type { Task } from '../specs/project';
import { hashesIn, writtenCommits } from '../specs/task-body';

/** The hashes in a task's evidence, from its body and its runtime state. Other tokens are left out. */
export function evidenceCommits(task: Task): string[] {
  return unique([...writtenCommits(task.body), ...hashesIn(task.recordedEvidence.commits)]);
}
