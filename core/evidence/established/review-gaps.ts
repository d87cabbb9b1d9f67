import { sha256 } from '../../base/digest';
import { excerpt } from '../../base/prose';
import type { Review, Spec, Task } from '../../specs/project';
import { isExcused } from '../../specs/review-policy';
import type { Freshness } from '../freshness';
import { findingsOf, isOpen, receiptResultOf, type Receipt } from '../receipts';
import { isAmong } from '../review/deferred';
import type { Gap } from './gap';

type ReviewType = Receipt['record']['type'];

export interface JudgedReceipt extends Receipt, Freshness {
  /** Its commit and HEAD differ in these paths, from the root. Absent if that is not known. */
  readonly changed: readonly string[] | undefined;
}

export interface ReviewFacts {
  /** Newest first. */
  readonly receipts: readonly JudgedReceipt[];
  /** What a person has put off. */
  readonly deferred: readonly string[];
  /** Turns a finding's path into one from the root. */
  readonly fromTop: (file: string) => string;
}

const NAMES = {
  plan_review: { name: 'plan review', command: 'review plan' },
  impl_review: { name: 'review', command: 'review impl' },
  completion_review: { name: 'completion review', command: 'review completion' },
  qa_verdict: { name: 'QA', command: 'pilot --spec' },
};

const latestOf = ({ receipts }: ReviewFacts, type: ReviewType, { id }: Spec | Task) =>
  receipts.find(({ record, spec, task }) => record.type === type && (task ?? spec)?.id === id);

const statusOf = (owner: Spec | Task, type: ReviewType): Review | undefined =>
  'spec' in owner
    ? undefined
    : type === 'plan_review'
      ? owner.planReview
      : type === 'completion_review'
        ? owner.completionReview
        : undefined;

/** A person has set the status since the receipt was written, and their word stands. */
function isOverruled(owner: Spec | Task, { record }: Receipt): boolean {
  const { status, at = '' } = statusOf(owner, record.type) ?? {};
  if (status !== 'ship' && status !== 'not_required') return false;
  const [set, written] = [Date.parse(at), Date.parse(record.timestamp ?? '')];
  // flowctl sets the status a moment after it writes a passing receipt.
  return record.verdict === 'SHIP'
    ? Boolean(record.plan_sha256) && set > written
    : !(set < written);
}

/**
 * What the last round of a review left open. That is contrary evidence until the code that it names
 * changes. From then on, what is missing is a round that calls it fixed.
 */
export function findingGaps(owner: Spec | Task, type: ReviewType, facts: ReviewFacts): Gap[] {
  const receipt = latestOf(facts, type, owner);
  if (!receipt || /^(?:SHIP|NA|BLOCKED)$/.test(receiptResultOf(receipt))) return [];
  const { record, current, changed } = receipt;
  const isOfCode = type === 'impl_review' || type === 'completion_review';
  if (isOverruled(owner, receipt) || (!current && !isOfCode)) return [];
  const { id } = owner;
  const { name, command } = NAMES[type];
  const gap = (what: string, path?: string): Gap => {
    const isUntouched = path !== undefined && changed?.includes(facts.fromTop(path)) === false;
    const stands = current || isUntouched;
    return {
      kind: 'finding',
      evidence: stands ? 'contrary' : 'missing',
      task: 'spec' in owner ? id : undefined,
      review: type,
      text: `The ${name} of ${id} ${stands ? 'says' : 'last said'} ${excerpt(receiptResultOf(receipt), 40)}${what && `: ${what.replace(/\.$/, '')}`}.`,
      next: `${stands ? 'Fix that, then run' : 'To confirm the fix, run'} "specrill ${command} ${id}".`,
      key: `finding ${type} ${id} ${sha256(what).slice(0, 12)}`,
    };
  };
  const old = (record.findings?.items ?? []).filter((item) => item.classification !== 'introduced');
  const open = findingsOf(receipt).filter(
    (finding) => isOpen(finding) && !old.some(({ ordinal }) => ordinal === finding.ordinal),
  );
  const unmet = record.unaddressed ?? [];
  if (open.length + unmet.length === 0) return [gap('')];
  const counts = (title: string) => !isAmong(facts.deferred, receipt.spec?.id ?? '', title);
  return [
    ...open
      .filter(({ title }) => counts(title))
      .map(({ severity, title, detail, path, line }) => ({
        ...gap(
          `${severity} ${excerpt(title, 200)}${path ? ` (${excerpt(path, 200)}:${line})` : ''}`,
          path,
        ),
        detail,
      })),
    ...unmet.filter(counts).map((criterion) => gap(`${excerpt(criterion, 20)} is not met`)),
  ];
}

/** Why a review has not passed the plan or the work as it is now. Policy says whether it has to. */
export function findReviewGap(
  owner: Spec | Task,
  type: Exclude<ReviewType, 'qa_verdict'>,
  facts: ReviewFacts,
): Gap | undefined {
  const { id } = owner;
  const { name, command } = NAMES[type];
  const gap = (text: string): Gap => ({
    kind: 'review',
    evidence: 'missing',
    task: 'spec' in owner ? id : undefined,
    review: type,
    text,
    next: `Run "specrill ${command} ${id}".`,
    key: `review ${type} ${id}`,
  });
  const receipt = latestOf(facts, type, owner);
  const stale = receipt && gap(`The ${name} of ${id} is stale: ${receipt.reason}.`);
  const unpassed = gap(`${id} has not passed its ${name}.`);
  // A committed copy passes nothing: nothing keeps a worker from writing one.
  if ('spec' in owner)
    return receipt?.record.verdict !== 'SHIP' || receipt.rounds
      ? unpassed
      : receipt.current
        ? undefined
        : stale;
  if (type === 'completion_review' && isExcused(owner)) return undefined;
  if (statusOf(owner, type)?.status !== 'ship') return unpassed;
  if (!receipt || isOverruled(owner, receipt)) return undefined;
  const { verdict, plan_sha256: digest, findings, head, head_sha } = receipt.record;
  if (verdict !== 'SHIP') return unpassed;
  // flowctl's receipt may not say what it was of, and its plan review is not about a commit.
  const canTell = digest ?? (type === 'completion_review' && (findings ?? head ?? head_sha));
  return canTell && !receipt.current ? stale : undefined;
}
