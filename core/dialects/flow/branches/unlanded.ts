import path from 'node:path';
import { unique } from '../../../base/collections';
import { openCache } from '../../../history/cache';
import { loadBlobs } from '../../../history/file-log';
import { findDefaultBranchName, findMergeBase, resolveCommits } from '../../../history/refs';
import { readContent } from '../../../host/files';
import { ifGitFails, type Git } from '../../../host/git';
import { branchOf, type GitFolders } from '../../../host/git-folders';
import type { Project, Spec } from '../../../specs/project';
import { SourceFile } from '../../../workspace/source-file';
import { readSpecSidecar } from '../sidecars';

/**
 * The ids of the closed specs whose close is only on their own branch. Unless others are `chosen`,
 * it looks at those that an open spec depends on. Where git cannot say, a close counts as landed.
 */
export async function findUnlanded(
  project: Project,
  git: Git | undefined,
  chosen?: readonly Spec[],
): Promise<ReadonlySet<string>> {
  const { layout } = project.snapshot;
  if (!git || !layout.git || isPlainlyOnDefault(layout.git)) return new Set();
  const closed = (chosen ?? awaitedIn(project)).filter(({ done }) => done);
  if (closed.length === 0) return new Set();
  // A close that has reached the default branch stays there, so git is asked about it once.
  const cache = openCache<string[]>(layout, 'landed');
  const known = cache.read('') ?? [];
  const doubtful = closed.filter((spec) => !known.includes(closeOf(spec)));
  if (doubtful.length === 0) return new Set();
  const { recorded, unlanded } = await askGit(git, doubtful, branchOf(layout.git)).catch(
    ifGitFails({ recorded: [], unlanded: [] }),
  );
  if (recorded.length > 0) await cache.write('', [...known, ...recorded.map(closeOf)]);
  return new Set(unlanded.map(({ id }) => id));
}

const closeOf = ({ id, updatedAt = '' }: Spec) => `${id} ${updatedAt}`;

const awaitedIn = ({ specs }: Project) =>
  unique(
    specs.flatMap((spec) => (spec.done ? [] : spec.edges)).flatMap(({ target }) => target ?? []),
  );

/** From git's pointer files alone. False may only mean that they do not tell. */
function isPlainlyOnDefault(folders: GitFolders): boolean {
  const { text } = readContent(path.join(folders.common, 'refs/remotes/origin/HEAD'));
  return branchOf(folders) === (/^ref: refs\/remotes\/origin\/(.+)/.exec(text)?.[1] ?? 'main');
}

async function askGit(git: Git, specs: readonly Spec[], current: string | undefined) {
  const base = await findDefaultBranchName(git);
  if (base === undefined || base === current) return { recorded: [], unlanded: [] };
  const recorded = await closedIn(git, specs, refsOf(base));
  const rest = specs.filter((spec) => !recorded.includes(spec));
  const tips = await resolveCommits(
    git,
    rest.flatMap(({ branch }) => refsOf(branch)),
  );
  const unlanded: Spec[] = [];
  for (const [index, spec] of rest.entries()) {
    const own = unique(tips.slice(2 * index, 2 * index + 2)).flatMap((tip) => tip ?? []);
    const shared = await Promise.all(own.map((tip) => findMergeBase(git, tip)));
    const commits = shared.flatMap((commit) => commit ?? []);
    unlanded.push(...(await closedIn(git, [spec], commits)));
  }
  return { recorded, unlanded };
}

const refsOf = (branch: string) => [`refs/remotes/origin/${branch}`, `refs/heads/${branch}`];

/** Those whose sidecar reads `done` in any of these commits. */
async function closedIn(git: Git, specs: readonly Spec[], commits: readonly string[]) {
  const namesOf = ({ sidecar }: Spec) =>
    sidecar ? commits.map((commit) => `${commit}:./${sidecar.path}`) : [];
  const blobs = await loadBlobs(git, specs.flatMap(namesOf));
  const isDone = (name: string) =>
    readSpecSidecar(SourceFile.of(name, blobs.get(name)?.toString() ?? '')).value?.status ===
    'done';
  return specs.filter((spec) => namesOf(spec).some(isDone));
}
