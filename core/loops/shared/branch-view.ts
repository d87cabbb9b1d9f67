import { ownerOf } from '../../dialects/flow/catalog';
import { openProject } from '../../dialects/open';
import { resolveCommits } from '../../history/refs';
import { contentOf } from '../../host/files';
import type { Git } from '../../host/git';
import { branchOf } from '../../host/git-folders';
import type { Spec } from '../../specs/project';
import { EPICS, RECEIPTS, SPECS, TASKS } from '../../workspace/layout';
import { SourceFile } from '../../workspace/source-file';

const RECEIPT = /^\.flow\/review-receipts\/[a-z]+-([^/]+?)(?:\.\d+)?\.json$/;

export interface BranchView {
  readonly spec: Spec;
  /** The tip of its branch, local or else the origin's. */
  readonly tip: string | undefined;
  /** The spec was read from that branch, and not from the work tree. */
  readonly elsewhere: boolean;
}

/**
 * A spec as its own branch has it. Its plan and reviews are committed there, so from any other
 * branch it would look unplanned, and be planned a second time.
 */
export async function viewOnBranch(spec: Spec, git: Git): Promise<BranchView> {
  const { snapshot } = spec.project;
  const branch = spec.branch;
  const tip = (
    await resolveCommits(git, [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`])
  ).find(Boolean);
  const here = { spec, tip, elsewhere: false };
  if (!tip || (snapshot.layout.git && branchOf(snapshot.layout.git)) === branch) return here;
  if ((await git.run(['merge-base', '--is-ancestor', tip, 'HEAD'])).code === 0) return here;

  const isOwn = (file: string) =>
    ownerOf(file)?.spec === spec.id || RECEIPT.exec(file)?.[1] === spec.id;
  const listing = await git.text([
    'ls-tree',
    '-r',
    '-z',
    '--name-only',
    tip,
    '--',
    SPECS,
    EPICS,
    TASKS,
    RECEIPTS,
  ]);
  const saved = new Map(snapshot.saved);
  for (const file of listing.split('\0').filter(isOwn)) {
    const text = await git.text(['cat-file', 'blob', `${tip}:./${file}`]);
    saved.set(file, new SourceFile(file, () => contentOf(text)));
  }
  return {
    spec: openProject(snapshot.withSaved(saved), spec.project.unlanded).spec(spec.id) ?? spec,
    tip,
    elsewhere: true,
  };
}
