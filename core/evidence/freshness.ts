import { shortCommit } from '../base/prose';
import type { Git } from '../host/git';
import type { Project } from '../specs/project';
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
  /** HEAD, and the commits that only QA's bookkeeping separates from it. */
  readonly qaHeads: readonly string[];
}

export const NO_FACTS: EvidenceFacts = {
  tree: { head: undefined, branch: undefined, dirty: [] },
  qaHeads: [],
};

export async function loadEvidenceFacts(
  project: Project,
  git: Git | undefined,
): Promise<EvidenceFacts> {
  const tree = await loadTreeState(project.snapshot.layout, git);
  if (
    !git ||
    !tree.head ||
    !loadReceipts(project).some(({ record }) => record.type === 'qa_verdict')
  )
    return { tree, qaHeads: [] };
  return { tree, qaHeads: await loadQaHeads(git, tree.head) };
}

/** `tip`, and the commits that only QA's bookkeeping separates from it. */
export async function loadQaHeads(git: Git, tip: string): Promise<string[]> {
  const log = (
    await git.text([
      'log',
      '-50',
      '--first-parent',
      '--no-show-signature',
      '--format=%H %s',
      tip,
      '--',
    ])
  ).split('\n');
  const work = log.findIndex(
    (line) => !/^\S+ chore\(flow\): (?:qa verdict|pr artifact|close) /.test(line),
  );
  return log.slice(0, work + 1).map((line) => line.split(' ')[0] ?? '');
}

export function freshnessOf(
  project: Project,
  receipt: Receipt,
  { tree, qaHeads }: EvidenceFacts,
): Freshness {
  const stale = (reason: string) => ({ current: false, reason });
  const { record, spec, task, file } = receipt;
  if (readReceiptFile(file).problems.length > 0) return stale('part of it cannot be read');
  if (receipt.rounds && receipt.rounds[0] !== record) return stale('a later round replaced it');
  const broken = findBrokenLink(project.root, receipt);
  if (broken) return stale(broken);

  const samePlan =
    spec && record.plan_sha256
      ? record.plan_sha256 === planDigest(spec, task ? [task] : spec.tasks)
      : undefined;
  if (samePlan === false) return stale('the spec or its tasks changed after the review');
  if (samePlan && record.type === 'plan_review')
    return { current: true, reason: 'the spec and its tasks are unchanged since the review' };

  const head = record.findings?.headSha ?? record.head_sha ?? record.head;
  if (!head) return stale('it does not name a commit');
  if (!tree.head) return stale('HEAD is not known');
  if (head !== tree.head && !(record.type === 'qa_verdict' && qaHeads.includes(head)))
    return stale(`it was made for ${shortCommit(head)}, but HEAD is ${shortCommit(tree.head)}`);
  // A pass holds only for this exact code. Findings stay while someone is fixing them.
  const uncommitted = receiptResultOf(receipt) === 'SHIP' ? describeUncommitted(tree) : undefined;
  return uncommitted
    ? stale(uncommitted)
    : {
        current: true,
        reason: `it was made for ${head === tree.head ? 'HEAD, ' : ''}${shortCommit(head)}`,
      };
}
