import { compareText, unique } from '../base/collections';
import type { Spec } from '../specs/project';
import { filesOfTask, type TaskCommits } from './commits/task-commits';
import { tasksBehind } from './task-criteria';

interface InFile {
  readonly file?: string | undefined;
}

/** A criterion's files, sorted: those that cite it, those of its tests, and those that its tasks changed. */
export function filesOfCriterion(
  spec: Spec,
  id: string,
  from: { commits: TaskCommits; citing: readonly InFile[]; tests: readonly InFile[] },
): string[] {
  return unique([
    ...[...from.citing, ...from.tests].flatMap(({ file }) => file ?? []),
    ...tasksBehind(spec, id).flatMap((task) => filesOfTask(from.commits, task)),
  ]).sort(compareText);
}
