import { UsageError } from '../../base/errors';
import { findDefaultBranch, findMergeBase, requireCommit } from '../../history/refs';
import { requireGit } from '../../session/guards';
import { openSession, readProject, type Caller } from '../../session/session';
import { requireSpec } from '../../specs/lookup';
import type { Project } from '../../specs/project';
import { compareProjects, type SpecDiff } from '../../trace/diff/compare';
import { loadProjectAt } from '../../trace/diff/project-at';
import type { Input } from '../contracts';

export interface DiffResult {
  /** The commit that the saved files were compared with. */
  readonly base: string;
  readonly specs: readonly SpecDiff[];
}

export async function diff(input: Input<'diff'>, caller: Caller): Promise<DiffResult> {
  const session = openSession(caller);
  const git = requireGit(session);
  const findBase = async () => {
    const commit =
      input.base === undefined
        ? (await findDefaultBranch(git))?.commit
        : await requireCommit(git, input.base);
    if (!commit) throw new UsageError('There is no default branch to compare with. Pass --base.');
    return (await findMergeBase(git, commit)) ?? commit;
  };
  const [base, project] = await Promise.all([findBase(), readProject(session)]);
  const before = await loadProjectAt(project, git, base);
  const specs = compareProjects(before, project);
  if (input.spec === undefined) return { base, specs };
  const id = idIn(project, before, input.spec);
  return { base, specs: specs.filter((spec) => spec.id === id || spec.from === id) };
}

/** A spec that is gone can still be asked about. */
function idIn(project: Project, before: Project, typed: string): string {
  try {
    return requireSpec(project, typed).id;
  } catch (error) {
    if (project.specsWithHandle(typed).length > 1) throw error;
    return requireSpec(before, typed).id;
  }
}
