import path from 'node:path';
import { groupBy } from '../base/collections';
import { relativePath } from '../base/paths';
import { excerpt } from '../base/prose';
import { freshnessOf, type EvidenceFacts, type Freshness } from '../evidence/freshness';
import {
  findingsOf,
  isOpen,
  loadReceipts,
  receiptResultOf,
  type Receipt,
  type ReceiptFinding,
} from '../evidence/receipts';
import { staysInside } from '../host/files';
import { handleOf } from '../specs/ids';
import type { Project } from '../specs/project';
import { facts, type Node } from './node';

/** A finding whose code is now on this line, from 0. */
interface Followed {
  readonly receipt: Receipt;
  readonly finding: ReceiptFinding;
  readonly line: number;
}

/** By spec: those with a current receipt, then open ones, and among equals the one with the newest. */
export function receiptsView(
  project: Project,
  evidence: EvidenceFacts,
  followed: readonly Followed[],
): Node[] {
  const groups = [...groupBy(loadReceipts(project), ({ spec }) => spec)].map(([spec, receipts]) => {
    const judged = receipts
      .toSorted((a, b) => (a.task?.number ?? 0) - (b.task?.number ?? 0))
      .map((receipt) => ({ receipt, freshness: freshnessOf(project, receipt, evidence) }))
      .sort((a, b) => Number(b.freshness.current) - Number(a.freshness.current));
    const current = judged.filter(({ freshness }) => freshness.current).length;
    return { spec, judged, current, rank: 2 * Number(current > 0) + Number(spec?.done === false) };
  });
  return groups
    .sort((a, b) => b.rank - a.rank)
    .map(({ spec, judged, current, rank }, index) => ({
      key: spec?.id ?? 'other',
      label: spec ? `${handleOf(spec.id)} ${excerpt(spec.title, 120)}` : 'Branches and other work',
      description: facts(`${current} of ${judged.length} current`, spec?.done && 'closed'),
      icon: spec ? 'book' : 'git-branch',
      tone: rank === 0 ? 'muted' : undefined,
      expanded: index === 0 || (current > 0 && !spec?.done),
      children: () =>
        judged.map(({ receipt, freshness }) => receiptNode(project, receipt, freshness, followed)),
    }));
}

const KINDS = {
  plan_review: 'Plan review',
  impl_review: 'Review',
  completion_review: 'Completion review',
  qa_verdict: 'QA',
};

function receiptNode(
  project: Project,
  receipt: Receipt,
  { current, reason }: Freshness,
  followed: readonly Followed[],
): Node {
  const { file, record, task, spec } = receipt;
  const outcome = receiptResultOf(receipt);
  const findings = findingsOf(receipt).map((finding) => {
    const now = followed.find(
      (each) =>
        each.receipt.file.path === file.path &&
        each.finding.path === finding.path &&
        each.finding.line === finding.line,
    );
    return now ? { ...finding, line: now.line + 1 } : finding;
  });
  const suppressed = Object.values(record.suppressed_count ?? {}).reduce(
    (sum, count) => sum + count,
    0,
  );
  const { covered, total } = record.rid_coverage ?? {};
  const description = facts(
    excerpt(outcome, 40),
    current ? 'current' : 'stale',
    Boolean(record.warning) && 'same model as the author',
    typeof record.introduced_count === 'number'
      ? `${record.introduced_count} introduced`
      : findings.length > 0 && `${findings.filter(isOpen).length} open`,
    Boolean(record.pre_existing_count) && `${record.pre_existing_count ?? 0} pre-existing`,
    suppressed > 0 && `${suppressed} suppressed`,
    record.unaddressed?.length ? `not met: ${record.unaddressed.join(', ')}` : undefined,
    typeof total === 'number' && `${covered ?? 0}/${total} R-IDs`,
  );
  return {
    key: file.path,
    label:
      KINDS[record.type] + (task ? ` of ${task.shortId}` : spec ? '' : ` of ${excerpt(record.id)}`),
    description: facts(description, !current && reason),
    tooltip: [
      description,
      `${current ? 'Current' : 'Stale'}: ${reason}`,
      facts(record.mode, record.model, record.timestamp),
      ...(record.warning ? [excerpt(record.warning, 240)] : []),
      file.path,
    ].join('\n'),
    icon: outcome === 'SHIP' ? 'verified-filled' : outcome === 'NA' ? 'dash' : 'request-changes',
    tone: !current || outcome === 'NA' ? 'muted' : outcome === 'SHIP' ? 'good' : 'bad',
    place: { path: file.path, line: 1 },
    expanded: current && findings.some(isOpen),
    children:
      findings.length > 0
        ? () => findings.map((finding, index) => findingNode(project, receipt, finding, index))
        : undefined,
  };
}

function findingNode(
  project: Project,
  { file }: Receipt,
  finding: ReceiptFinding,
  index: number,
): Node {
  const { severity, title, detail, status, line } = finding;
  const source = findSource(project, finding);
  return {
    key: String(index),
    label: `${severity} ${excerpt(title, 160)}`,
    description: facts(
      status !== 'open' && status !== 'not_fixed' && excerpt(status, 40),
      source && `${path.posix.basename(source)}:${line}`,
    ),
    tooltip: excerpt(detail, 1500),
    icon: !isOpen(finding) ? 'check' : severity < 'P2' ? 'error' : 'warning',
    tone: !isOpen(finding) ? 'muted' : severity < 'P2' ? 'bad' : 'warning',
    place: source ? { path: source, line } : { path: file.path, line: 1 },
  };
}

/** The finding's file, relative to the root, unless it lies outside the repository. */
export function findSource(
  { root, snapshot }: Project,
  finding: ReceiptFinding,
): string | undefined {
  const top = snapshot.layout.git?.top ?? root;
  const absolute = finding.path && path.resolve(top, finding.path);
  return absolute && staysInside(top, absolute) ? relativePath(root, absolute) : undefined;
}
