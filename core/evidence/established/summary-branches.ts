import { loadBlobs } from '../../history/file-log';
import type { Git } from '../../host/git';
import type { Task } from '../../specs/project';
import { doneSummary } from '../../specs/task-body';
import { SourceFile } from '../../workspace/source-file';

/** The most recent branches are searched, this many. */
const MAX_BRANCHES = 50;

/** For each task, an unmerged branch that has its Done summary. It shows where uncited work was done. */
export async function loadSummaryBranches(
  git: Git,
  tip: string,
  tasks: readonly Task[],
): Promise<Map<Task, string | undefined>> {
  if (tasks.length === 0) return new Map();
  const listing = await git.text([
    ...['for-each-ref', `--no-merged=${tip}`, '--sort=-committerdate', `--count=${MAX_BRANCHES}`],
    ...['--format=%(refname:lstrip=2)', 'refs/heads'],
  ]);
  const branches = listing.split('\n').filter(Boolean);
  const bodyOn = (branch: string, task: Task) => `refs/heads/${branch}:./${task.body?.path ?? ''}`;
  const blobs = await loadBlobs(
    git,
    tasks.flatMap((task) => branches.map((branch) => bodyOn(branch, task))),
  );
  const hasSummary = (branch: string, task: Task) =>
    doneSummary(SourceFile.of('task.md', blobs.get(bodyOn(branch, task))?.toString() ?? '')) !== '';
  return new Map(tasks.map((task) => [task, branches.find((branch) => hasSummary(branch, task))]));
}
