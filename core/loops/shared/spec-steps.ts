import { unique } from '../../base/collections';
import { isRefusal, Refusal } from '../../base/errors';
import { findUnlanded } from '../../dialects/flow/branches/unlanded';
import { requirePersistedFolder } from '../../dialects/flow/evidence/folder';
import { findingsOf, isOpen, loadReceipts, type Receipt } from '../../evidence/receipts';
import { findDefaultBranchName, resolveCommits } from '../../history/refs';
import { isSamePlace } from '../../host/files';
import { requireBranchName } from '../../host/gh';
import { branchOf } from '../../host/git-folders';
import { commitPaths, listChangedPaths } from '../../host/commit';
import { loadLiveRuns } from '../../runs/record';
import { askApproval, requireApproved } from '../../session/approval';
import { readProjectForWork } from '../../session/readiness';
import { requireSpec } from '../../specs/lookup';
import type { Project, Spec, Task } from '../../specs/project';
import { needsReview } from '../../specs/review-policy';
import { MEMORY, TASKS } from '../../workspace/layout';
import type { Tick } from './runner';

// What every stage does around a spec: read it again, go to its branch, and commit its records.

export const readSpec = async ({ session }: Tick, id: string): Promise<Spec> =>
  requireSpec(await readProjectForWork(session), id);

export const currentBranch = ({ session }: Tick): string | undefined =>
  session.layout.git && branchOf(session.layout.git);

export const reviewsAreOn = ({ options, session }: Tick, spec: Spec, task?: Task): boolean =>
  needsReview({ spec, task, flag: options.review, env: session.env });

export async function defaultBranchOf({ git }: Tick): Promise<string> {
  const found = await findDefaultBranchName(git);
  if (!found)
    throw new Refusal('no-base', 'There is no main or master branch.', 'Create or fetch one.');
  return found;
}

/** The specs of the current branch that are closed on it, and have yet to land. */
export async function findClosedHere(tick: Tick, project: Project): Promise<Spec[]> {
  const here = currentBranch(tick);
  const own = project.specs.filter(({ branch }) => branch === here);
  const unlanded = await findUnlanded(project, tick.git, own);
  return own.filter(({ id }) => unlanded.has(id));
}

/** Why no work may begin on a spec that is not approved. Nothing is recorded. */
export async function findUnapproved(
  { session }: Tick,
  ...versions: Spec[]
): Promise<string | undefined> {
  try {
    for (const spec of unique(versions)) await askApproval(session, spec);
    return undefined;
  } catch (error) {
    if (isRefusal(error, 'spec-unapproved')) return error.message;
    throw error;
  }
}

/** Call it on the spec's branch, so that the record is committed there. */
export const recordApproval = ({ session }: Tick, id: string): Promise<unknown> =>
  requireApproved(session, (project) => requireSpec(project, id));

export async function switchTo(tick: Tick, branch: string): Promise<void> {
  if (currentBranch(tick) === branch) return;
  await tick.tools.git('switch', '--quiet', requireBranchName(branch));
  await tick.recover();
}

/** A new branch starts from HEAD, unless that would build it on another spec's work. */
export async function enterBranch(tick: Tick, spec: Spec): Promise<void> {
  const branch = requireBranchName(spec.branch);
  requireNoRunToLeave(tick, branch);
  const known = await resolveCommits(tick.git, [
    `refs/heads/${branch}`,
    `refs/remotes/origin/${branch}`,
  ]);
  if (known.some(Boolean) || currentBranch(tick) === branch) return switchTo(tick, branch);
  const start = isOnAnotherSpec(tick, spec) ? [await defaultBranchOf(tick)] : [];
  await tick.tools.git('switch', '--quiet', '--no-track', '--create', branch, ...start);
}

/** A switch would take a run's files along and leave its commits behind. Ralph goes on where a run is. */
function requireNoRunToLeave(tick: Tick, branch: string): void {
  const { layout } = tick.session;
  const here = currentBranch(tick);
  const run = loadLiveRuns(layout).find(
    ({ root, repositories }) => isSamePlace(root, layout.root) && repositories[0]?.branch === here,
  );
  if (run && here !== branch)
    throw new Refusal(
      'work-tree-claimed',
      `The run of ${run.task} is unfinished on ${here ?? 'this commit'}, and this loop works on ${branch}.`,
      `Finish it with "specrill ralph", or end it with "specrill run cancel ${run.task} --reason <why>".`,
    );
}

export const isOnAnotherSpec = (tick: Tick, spec: Spec): boolean =>
  spec.project.specs.some((other) => other !== spec && other.branch === currentBranch(tick));

/** Only this spec's files: another's would end up in its pull request. */
export async function commitRecords(tick: Tick, id: string, subject: string): Promise<void> {
  const spec = await readSpec(tick, id);
  const own = new Set(
    [
      spec.body,
      spec.sidecar,
      ...loadReceipts(spec.project).flatMap((receipt) =>
        receipt.spec === spec ? [receipt.file] : [],
      ),
    ].flatMap((file) => file?.path ?? []),
  );
  const prefixes = [`${TASKS}/${id}.`, `.flow/artifacts/${id}/`, `${MEMORY}/`];
  const paths = (await listChangedPaths(tick.tools)).filter(
    (file) =>
      own.has(file) ||
      prefixes.some((prefix) => file.startsWith(prefix)) ||
      (/^\.flow\/review-receipts\/.*\.history\//.test(file) && file.includes(id)),
  );
  const evidence = requirePersistedFolder(spec);
  await commitPaths(
    tick.tools,
    [...paths, ...(evidence ? [evidence] : [])],
    `chore(flow): ${subject}`,
  );
}

/** A committed copy does not count: nothing keeps a worker from writing one. */
export const latestReceipt = (
  spec: Spec,
  type: Receipt['record']['type'],
  id = spec.id,
): Receipt | undefined =>
  loadReceipts(spec.project).find(
    ({ record, rounds }) => !rounds && record.type === type && record.id === id,
  );

/** What a review wants changed, for the agent that changes it. */
export function feedbackOf(receipt: Receipt | undefined): string {
  const findings = (receipt ? findingsOf(receipt) : []).filter(isOpen);
  return (
    [
      ...findings.map(
        ({ severity, title, detail, path, line }) =>
          `- ${severity} ${title}${path ? ` (${path}:${line})` : ''}: ${detail.replace(/\s+/g, ' ')}`,
      ),
      ...(receipt?.record.unaddressed ?? []).map((id) => `- ${id} is not met.`),
    ].join('\n') ||
    (receipt?.record.review ?? '')
  );
}

/** Only NEEDS_WORK is for an agent to fix. */
export function requireShipOrNeedsWork(id: string, verdict: string): void {
  if (verdict !== 'SHIP' && verdict !== 'NEEDS_WORK')
    throw new Refusal(
      'review-escalated',
      `The review of ${id} says ${verdict}.`,
      'An agent cannot fix that. Read the review with "specrill receipts", then decide how to continue.',
    );
}
