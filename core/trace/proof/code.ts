import { unique } from '../../base/collections';
import { matchesGlob } from '../../base/glob';
import { once } from '../../base/memo';
import type { Git } from '../../host/git';
import { tasksSatisfying } from '../../specs/coverage';
import type { Project, Spec, Task } from '../../specs/project';
import { listedPathsOf } from '../../specs/task-paths';
import { loadFile } from '../../workspace/loose-files';
import type { SourceFile } from '../../workspace/source-file';
import { loadCitations, ownFileTest } from '../citations/citation-index';
import { citingLines } from '../citations/cited';
import { withNamedCitations } from '../citations/named-index';
import { filesOfTask, loadTaskCommits } from '../commits/task-commits';
import { filesOfCriterion } from '../criterion-files';
import { isSpecMaterial } from '../spec-files';
import { tasksBehind } from '../task-criteria';
import type { Sources } from './binding/bind';
import { filesBelow } from './reports/find-reports';
import { loadListing } from './tree';

/** The project's code as it is now. Paths are relative to the root. */
export interface Code extends Sources {
  readonly untracked: readonly string[];
  /**
   * Gives a criterion's files besides those of its tests: those that cite it and those that its tasks
   * changed. `dirty` are the uncommitted ones, which are the work of a task in progress.
   */
  readonly loadFiles: (
    specs: readonly Spec[],
  ) => Promise<(spec: Spec, id: string, dirty?: readonly string[]) => string[]>;
}

export async function loadCode(project: Project, git: Git | undefined): Promise<Code> {
  const { root, snapshot } = project;
  const [listing, index] = await Promise.all([
    git ? loadListing(git) : { files: filesBelow(root, ''), untracked: [] },
    loadCitations(snapshot.layout, git).then((rids) => withNamedCitations(project, git, rids)),
  ]);
  const isOwn = ownFileTest(root);
  const files = listing.files.filter((file) => isOwn(file) && !isSpecMaterial(project, file));
  const citing = once(() => citingLines(project, index));
  const opened = new Map<string, SourceFile | undefined>();
  const listedBy = new Map<Task, readonly string[]>();
  function listed(task: Task): readonly string[] {
    const globs = (task.body ? listedPathsOf(task.body) : []).map(({ path }) => path);
    const found = listedBy.get(task) ?? globs.flatMap((glob) => matching(files, glob));
    listedBy.set(task, found);
    return found;
  }

  return {
    files,
    untracked: listing.untracked,
    citing: [...index.keys()],
    read(file) {
      if (!opened.has(file)) opened.set(file, loadFile(root, file));
      return opened.get(file);
    },
    async loadFiles(specs) {
      const tasks = unique(
        unique(specs).flatMap((spec) =>
          spec.isCurrent
            ? spec.criteria.all.flatMap(({ id }) => tasksBehind(spec, id))
            : spec.tasks,
        ),
      );
      const commits = await loadTaskCommits(project, git, { tasks });
      /** Where git does not show all of a task's work, the paths that it lists stand for it. */
      function uncommitted(task: Task, dirty: readonly string[]): readonly string[] {
        const isBegun = task.progress.status === 'in_progress';
        if (!isBegun && filesOfTask(commits, task).length > 0) return [];
        return isBegun && listed(task).length === 0 ? dirty : listed(task);
      }
      return (spec, id, dirty = []) =>
        unique([
          ...filesOfCriterion(spec, id, {
            commits,
            citing: citing().get(spec)?.get(id) ?? [],
            tests: [],
          }),
          ...tasksSatisfying(spec, id).flatMap((task) => uncommitted(task, dirty)),
        ]).filter((file) => !isSpecMaterial(project, file));
    },
  };
}

function matching(files: readonly string[], written: string): string[] {
  const glob = written.replace(/^\.\/|\/$/g, '');
  const start = glob.replace(/\/?[*?{].*/s, '');
  return files.filter((file) => file.startsWith(start) && matchesGlob(glob, file));
}
