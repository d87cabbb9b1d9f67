import { listed } from '../../base/prose';
import { ownerOf } from '../../dialects/flow/catalog';
import { openProject } from '../../dialects/open';
import { refusalFor } from '../../evidence/established/decide';
import { isContrary } from '../../evidence/established/gap';
import { loadBlobs } from '../../history/file-log';
import { findDefaultBranchName, resolveCommits } from '../../history/refs';
import { contentOf } from '../../host/files';
import { listPrs } from '../../host/gh';
import type { Project, Spec } from '../../specs/project';
import { isFinished } from '../../specs/status';
import { EPICS, RECEIPTS, SPECS, TASKS } from '../../workspace/layout';
import { SourceFile } from '../../workspace/source-file';
import { factsOf, gapsOf } from '../shared/established';
import type { Tick } from '../shared/runner';
import type { Candidate } from './discovery';
import { fetchBranch } from './checkout';
import type { PullRequest } from './facts';

/** Its work is over: it is closed with a task or as retired, or it is open with every task done. */
export const isLandable = (spec: Spec): boolean =>
  spec.done ? spec.tasks.length > 0 || spec.retired !== undefined : spec.isOpen && isFinished(spec);

/** The specs whose branch is its head branch. One that the user named may instead close some, or have none. */
export async function specsOfPr(
  tick: Tick,
  project: Project,
  pr: PullRequest,
  { by, known }: Candidate,
): Promise<{ specs: Spec[]; obstacle: string | undefined }> {
  const commit = pr.mergeCommit ? { head: pr.mergeCommit, branch: pr.base } : pr;
  const atHead = await projectAtHead(tick, project, commit);
  // A project may keep its records out of git.
  const local = known.map((spec) => {
    const committed = atHead.spec(spec.id);
    return committed && (committed.done || committed.tasks.length > 0) ? committed : spec;
  });
  const own = [
    ...local,
    ...atHead.specs.filter(
      ({ id, branch }) => branch === pr.branch && !known.some((spec) => spec.id === id),
    ),
  ];
  const specs = own.length > 0 || by === 'branch' ? own : await closedBy(tick, atHead, pr);
  const unfinished = specs.filter((spec) => !isLandable(spec)).map(({ id }) => id);
  const obstacle =
    unfinished.length > 0
      ? `${listed(unfinished)} ${unfinished.length > 1 ? 'are' : 'is'} not finished on ${pr.branch}`
      : ((await findEvidenceAgainst(tick, specs, pr)) ?? (await findStack(tick, atHead, pr)));
  return { specs, obstacle };
}

/** The checks and reviews of the pull request stand for the gates and the completion review, and QA has its own check. */
async function findEvidenceAgainst(tick: Tick, specs: readonly Spec[], pr: PullRequest) {
  for (const spec of pr.state === 'OPEN' ? specs : []) {
    const gaps = gapsOf(tick, spec, await factsOf(tick, spec, pr.head)).filter((gap) =>
      gap.kind === 'finding'
        ? gap.review !== 'qa_verdict'
        : gap.kind !== 'gates' && isContrary(gap),
    );
    if (gaps.length > 0) return refusalFor(gaps).message;
  }
  return undefined;
}

/** Closed at the head and not at the base, by work on their tasks or by being retired. */
async function closedBy(tick: Tick, atHead: Project, pr: PullRequest): Promise<Spec[]> {
  const base = pr.mergeCommit ? `${pr.mergeCommit}^` : await fetchBranch(tick, pr.base);
  const range = `${base}...${pr.mergeCommit ?? pr.head}`;
  const changed = new Set((await changedIn(tick, range, [TASKS])).map((at) => ownerOf(at)?.spec));
  const atBase = await projectAt(tick, atHead, base);
  return atHead.specs.filter(
    ({ id, done, retired }) =>
      done && !atBase.spec(id)?.done && (changed.has(id) || retired !== undefined),
  );
}

/** Its merge would put it into another spec's pull request. */
async function findStack(tick: Tick, { specs }: Project, pr: PullRequest) {
  const parent = specs.find(({ branch }) => branch === pr.base);
  if (!parent || pr.state !== 'OPEN' || pr.base === (await findDefaultBranchName(tick.git)))
    return undefined;
  const below = (await listPrs(tick.tools, pr.base)).find(({ state }) => state === 'OPEN');
  return below && `it is stacked on ${below.url}: land that first, then change its base`;
}

/** Fetches the branch only if the commit is not here yet. */
export async function projectAtHead(
  tick: Tick,
  project: Project,
  { head, branch }: Pick<PullRequest, 'head' | 'branch'>,
): Promise<Project> {
  if (!(await resolveCommits(tick.git, [head]))[0]) await fetchBranch(tick, branch);
  return projectAt(tick, project, head);
}

const FOLDERS = [SPECS, EPICS, TASKS, RECEIPTS];

/** The specs, tasks and receipts of a commit, with this clone's settings and runtime state. */
export async function projectAt({ git }: Tick, project: Project, commit: string): Promise<Project> {
  const { snapshot } = project;
  const texts = project.derive(textsByBlob);
  const listing = await git.text(['ls-tree', '-r', '-z', commit, '--', ...FOLDERS]);
  const entries = [...listing.matchAll(/\d+ blob (\w+)\t([^\0]+\.(?:md|json))\0/g)].filter(
    ([, , file = '']) => !file.includes('.history/'),
  );
  const unread = entries.flatMap(([, id = '']) => (texts.has(id) ? [] : id));
  for (const [id, bytes] of await loadBlobs(git, unread)) texts.set(id, bytes.toString());
  const saved = new Map([...snapshot.saved].filter(([file]) => !ownerOf(file)));
  for (const [, id = '', file = ''] of entries)
    saved.set(file, new SourceFile(file, () => contentOf(texts.get(id) ?? '')));
  return openProject(snapshot.withSaved(saved));
}

/** The heads of a repository's pull requests share nearly all their records. */
const textsByBlob = () => new Map<string, string>();

const changedIn = async ({ git }: Tick, range: string, folders: readonly string[]) =>
  (
    await git.text([
      'diff',
      '--name-only',
      '--relative',
      '--no-renames',
      '-z',
      range,
      '--',
      ...folders,
    ])
  ).split('\0');
