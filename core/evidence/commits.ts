import { isRecord, unique } from '../base/collections';
import type { Task } from '../specs/project';
import { readStateFile } from '../dialects/flow/sidecars';
import { hashesIn, writtenCommits } from '../specs/task-body';

/** The hashes in a task's evidence, from its body and its runtime state. Other tokens are left out. */
export function evidenceCommits(task: Task): string[] {
  const { evidence } = readStateFile(task.state).raw ?? {};
  const stored = isRecord(evidence)
    ? [evidence.commits].flat().filter((entry) => typeof entry === 'string')
    : [];
  return unique([...writtenCommits(task.body), ...hashesIn(stored)]);
}
