import { unique } from '../base/collections';
import { shortCommit } from '../base/prose';
import type { Git } from '../host/git';
import type { Project, Spec, Task } from '../specs/project';
import { isOwnRecord, loadChangedSince, type ChangedSince } from './changed-since';
import { findBrokenLink } from './lineage';
import { loadReceipts, readReceiptFile, receiptResultOf, type Receipt } from './receipts';
import { planDigest } from './review/subject';
import { describeUncommitted, loadTreeState, type TreeState } from './tree-state';

/** Whether a receipt applies to the work as it is now. If that is unknown, it is stale. */
export interface Freshness {
  readonly current: boolean;
  readonly reason: string;
}

export interface EvidenceFacts {
  readonly tree: TreeState;
  /** How the receipts' commits differ from HEAD. */
  readonly changedSince: ChangedSince;
  /** The receipts were read from a commit that is not checked out, so their history is not at hand. */
  readonly elsewhere?: boolean;
}

export const NO_FACTS: EvidenceFacts = {
  tree: { head: undefined, branch: undefined, dirty: [] },
  changedSince: new Map(),
};

/** Each comparison can list the whole repository, and old receipts are stale anyway. */
const MAX_COMPARED = 50;

export async function loadEvidenceFacts(
  project: Project,
  git: Git | undefined,
  receipts: readonly Receipt[] = loadReceipts(project),
): Promise<EvidenceFacts> {
  const tree = await loadTreeState(project.snapshot.layout, git);
  if (!git || !tree.head) return { ...NO_FACTS, tree };
  return { tree, changedSince: await loadChangedSince(project, git, tree.head, headsOf(receipts)) };
}

/** The commits that are worth comparing with HEAD: those of open specs first, and then the newest. */
export const headsOf = (receipts: readonly Receipt[]): string[] =>
  unique(
    receipts
      .toSorted((a, b) => Number(a.spec?.done ?? false) - Number(b.spec?.done ?? false))
      .flatMap((receipt) => (isOfPlanAlone(receipt) ? [] : (headOf(receipt) ?? []))),
  ).slice(0, MAX_COMPARED);

export const headOf = ({ record }: Receipt): string | undefined =>
  record.findings?.headSha ?? record.head_sha ?? record.head ?? undefined;

const isOfPlanAlone = ({ record }: Receipt) =>
  record.type === 'plan_review' && Boolean(record.plan_sha256);

export function freshnessOf(
  project: Project,
  receipt: Receipt,
  { tree, changedSince, elsewhere }: EvidenceFacts,
): Freshness {
  const stale = (reason: string) => ({ current: false, reason });
  const { record, spec, file } = receipt;
  if (readReceiptFile(file).problems.length > 0) return stale('part of it cannot be read');
  if (receipt.rounds && receipt.rounds[0] !== record) return stale('a later round replaced it');
  const broken = !elsewhere && findBrokenLink(project.root, receipt);
  if (broken) return stale(broken);

  const samePlan =
    spec && record.plan_sha256
      ? plansOf(receipt, spec).some((tasks) => record.plan_sha256 === planDigest(spec, tasks))
      : undefined;
  if (samePlan === false) return stale('the spec or its tasks changed after the review');
  if (samePlan && record.type === 'plan_review')
    return { current: true, reason: 'the spec and its tasks are unchanged since the review' };

  const head = headOf(receipt);
  if (!head) return stale('it does not name a commit');
  if (!tree.head) return stale('HEAD is not known');
  // Without a digest of what was asked for, only these files can tell that it has changed.
  const asking = [spec, ...(record.type === 'plan_review' ? (spec?.tasks ?? []) : [])].flatMap(
    (each) => (samePlan ? [] : (each?.body?.path ?? [])),
  );
  const changed = (head === tree.head ? [] : changedSince.get(head))?.filter(
    (path) => !isOwnRecord(project, path) || asking.includes(path),
  );
  if (changed?.length !== 0)
    return stale(`it was made for ${shortCommit(head)}, but HEAD is ${shortCommit(tree.head)}`);
  // A pass holds only for this exact code. Findings stay while someone is fixing them.
  const uncommitted = receiptResultOf(receipt) === 'SHIP' ? describeUncommitted(tree) : undefined;
  if (uncommitted) return stale(uncommitted);
  const made = head === tree.head ? `HEAD, ${shortCommit(head)}` : shortCommit(head);
  const since = head === tree.head ? '' : ', which has the same code as HEAD';
  return { current: true, reason: `it was made for ${made}${since}` };
}

/** The tasks that its digest may be of. An implicit task comes after the plan review, and asks for nothing of its own. */
function plansOf({ record, task }: Receipt, { tasks }: Spec): (readonly Task[])[] {
  if (task) return [[task]];
  const hasImplicit = record.type === 'plan_review' && tasks.some(({ implicit }) => implicit);
  return hasImplicit ? [tasks, tasks.filter(({ implicit }) => !implicit)] : [tasks];
}
