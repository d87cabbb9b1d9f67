import { compareText, unique } from '../base/collections';
import { tasksSatisfying } from '../specs/coverage';
import type { Spec } from '../specs/project';
import { filesOfTask, type TaskCommits } from './commits/task-commits';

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
    ...tasksSatisfying(spec, id).flatMap((task) => filesOfTask(from.commits, task)),
  ]).sort(compareText);
}
