import { unique } from '../base/collections';
import { Refusal } from '../base/errors';
import { evidenceCommits } from '../evidence/commits';
import { describeOverride, gapsToShow, overridesIn } from '../evidence/established/established';
import { loadFacts } from '../evidence/established/facts';
import { isAbout, type Gap } from '../evidence/established/gap';
import type { Freshness } from '../evidence/freshness';
import type { Receipt } from '../evidence/receipts';
import { loadDeferred } from '../evidence/review/deferred';
import { findDefaultBranch, findMergeBase, requireCommit, resolveCommits } from '../history/refs';
import type { Git } from '../host/git';
import { coverageOf, type Coverage } from '../specs/coverage';
import type { Spec, Task } from '../specs/project';
import { passesCompletionReview } from '../specs/review-policy';
import { compareProjects, type SpecDiff } from '../trace/diff/compare';
import { loadProjectAt } from '../trace/diff/project-at';
import { proofOf, type Proof } from '../trace/proof/proof';
import { loadChangedFiles } from './diff';
import { planReview, type ReviewPlan } from './risk';
import { moduleOf } from './structure';

export interface EvidenceCommit {
  /** The full hash, or the hash as written if git does not know it. */
  readonly hash: string;
  readonly known: boolean;
  readonly inDiff: boolean;
}

export interface CoverageRow extends Coverage {
  /** Those of its tasks that are done. */
  readonly commits: readonly EvidenceCommit[];
  readonly proof: Proof;
  /** What stands against the criterion or its tasks. */
  readonly gaps: readonly Gap[];
}

/** What a pull request of this spec would hold. The body and the lens both show these. */
export interface PrFacts extends ReviewPlan {
  readonly spec: Spec;
  readonly branch: string | undefined;
  readonly head: string;
  /** As git knows it, such as `origin/main`. */
  readonly base: string;
  readonly mergeBase: string;
  readonly commitCount: number;
  /** The criteria that its commits change, in any spec. Its own spec is first. */
  readonly criteriaDiff: readonly SpecDiff[];
  /** The live criteria. */
  readonly rows: readonly CoverageRow[];
  /** Newest first. */
  readonly receipts: readonly (Receipt & Freshness)[];
  /** What stands against the work. A pull request with any is a draft. */
  readonly gaps: readonly Gap[];
  /** Where a person went against the evidence, as plain text. */
  readonly overrides: readonly string[];
  /** Plain text. */
  readonly openItems: readonly string[];
  /** The folders at the top that the branch adds or removes. */
  readonly topFolders: { readonly added: readonly string[]; readonly removed: readonly string[] };
  /** The address of the repository's pages, if its origin has one. */
  readonly web: string | undefined;
}

/** Of HEAD against `base`, or against the default branch. */
export async function loadPrFacts(
  spec: Spec,
  git: Git | undefined,
  base?: string,
): Promise<PrFacts> {
  const { project } = spec;
  const evidence = await loadFacts(project, git, [spec], { always: true });
  const { head, branch } = evidence.tree;
  const gaps = gapsToShow(spec, evidence);
  if (!git || !head)
    throw new Refusal(
      'no-commit',
      'There are no commits to make a pull request from.',
      'Commit first.',
    );
  const target = base === undefined ? await findDefaultBranch(git) : await findNamed(git, base);
  const mergeBase = target && (await findMergeBase(git, target.commit));
  if (!target || !mergeBase)
    throw new Refusal(
      'no-base',
      'This branch shares no history with a base branch.',
      'Fetch one, or name it with --base.',
      { next: 'Fetch one first.' },
    );

  const hashes = unique(spec.tasks.flatMap(evidenceCommits));
  const [changed, range, resolved, before, after, origin, atBase, atHead] = await Promise.all([
    loadChangedFiles(git, mergeBase, head),
    git.text(['rev-list', `${mergeBase}..${head}`, '--']),
    resolveCommits(git, hashes),
    foldersOf(git, mergeBase),
    foldersOf(git, head),
    git.run(['config', 'remote.origin.url']),
    loadProjectAt(project, git, mergeBase),
    loadProjectAt(project, git, head),
  ]);
  const criteriaDiff = compareProjects(atBase, atHead).sort(
    (a, b) => Number(b.id === spec.id) - Number(a.id === spec.id),
  );
  const withCriteria = new Set(criteriaDiff.map(({ file }) => evidence.fromTop(file)));
  const commits = new Set(range.split('\n').filter(Boolean));
  const fullHashes = new Map(hashes.map((hash, index) => [hash, resolved[index]]));
  const commitsOf = (task: Task) =>
    (task.progress.status === 'done' ? evidenceCommits(task) : []).map((written) => {
      const hash = fullHashes.get(written);
      return { hash: hash ?? written, known: hash !== undefined, inDiff: commits.has(hash ?? '') };
    });
  const modules = new Set([...before, ...after].map((folder) => moduleOf(`${folder}/file`)));
  const only = (these: string[], those: string[]) =>
    these.filter((folder) => !/\/|^\.flow$/.test(folder) && !those.includes(folder));
  return {
    ...planReview(changed, modules, withCriteria),
    spec,
    criteriaDiff,
    branch,
    head,
    base:
      target.name === 'origin/HEAD'
        ? (await git.text(['rev-parse', '--abbrev-ref', target.name])).trim()
        : target.name,
    mergeBase,
    commitCount: commits.size,
    rows: coverageOf(spec)
      .filter(({ state }) => state !== 'retired')
      .map((row) => ({
        ...row,
        proof: proofOf(spec, row.criterion, evidence.proof),
        gaps: gaps.filter((gap) => isAbout(gap, row)),
        commits: [
          ...new Map(row.tasks.flatMap(commitsOf).map((each) => [each.hash, each])).values(),
        ],
      })),
    receipts: evidence.receipts,
    gaps,
    overrides: overridesIn(spec).flatMap(describeOverride),
    openItems: openItemsOf(spec, branch),
    topFolders: { added: only(after, before), removed: only(before, after) },
    web: webAddressOf(origin.stdout.toString().trim()),
  };
}

/** A pull request is judged against the remote's branch, which the local one may be ahead of or behind. */
async function findNamed(git: Git, name: string) {
  const [commit] = await resolveCommits(git, [`refs/remotes/origin/${name}`]);
  return commit
    ? { name: `origin/${name}`, commit }
    : { name, commit: await requireCommit(git, name) };
}

const foldersOf = async (git: Git, commit: string) =>
  (await git.text(['ls-tree', '-r', '-d', '--full-tree', '--name-only', '-z', commit]))
    .split('\0')
    .filter(Boolean);

function openItemsOf(spec: Spec, branch: string | undefined): string[] {
  const review = spec.completionReview?.status;
  return [
    ...spec.questions
      .filter(({ status }) => status === 'open')
      .map(({ text }) => `Open question: ${text}`),
    ...loadDeferred(spec.project.root, branch).map((title) => `Deferred finding: ${title}`),
    ...(review && !passesCompletionReview(spec) ? [`The completion review says ${review}.`] : []),
  ];
}

/** Without any credentials that the remote's address holds. */
export function webAddressOf(remote: string): string | undefined {
  const [, host, path] =
    /^https?:\/\/(?:[^/]*@)?([\w.:-]+)\/([\w./~-]+)$/.exec(remote) ??
    /^ssh:\/\/(?:[^/]*@)?([\w.-]+)(?::\d+)?\/([\w./~-]+)$/.exec(remote) ??
    /^[\w.-]+@([\w.-]+):([\w./~-]+)$/.exec(remote) ??
    [];
  return host && path && `https://${host}/${path.replace(/(?:\.git)?\/?$/, '')}`;
}
