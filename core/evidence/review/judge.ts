import { groupBy } from '../../base/collections';
import { isOpen, type FindingItem, type ReviewVerdict } from '../receipts';
import type { NewFinding, Report } from './answer';

export interface Judgement {
  readonly verdict: ReviewVerdict;
  /** Why it differs from the reviewer's. */
  readonly overruled: string | undefined;
  /** The last round's findings, with their status now. */
  readonly carried: readonly FindingItem[];
  readonly added: readonly NewFinding[];
  readonly introduced: number;
  readonly preExisting: number;
  readonly deferred: number;
  /** Confidence to count. */
  readonly suppressed: Readonly<Record<string, number>>;
  readonly unaddressed: readonly string[];
}

export interface JudgeContext {
  /** The R-IDs under review. */
  readonly criteria: readonly string[];
  readonly earlier: readonly FindingItem[];
  /** The titles of findings, and the R-IDs, that a person has put off. */
  readonly isDeferred: (titleOrId: string) => boolean;
}

const isConfident = ({ confidence, severity }: NewFinding) =>
  confidence >= 75 || (severity === 'P0' && confidence >= 50);

/** The verdict follows from the findings that count. Where the reviewer names none, its word stands. */
export function judge(report: Report, { criteria, earlier, isDeferred }: JudgeContext): Judgement {
  const added = report.findings.filter(isConfident);
  // One that the reviewer passes over in silence is still open.
  const carried = earlier.map((item): FindingItem =>
    isOpen(item)
      ? {
          ...item,
          status: report.earlier.find(({ ordinal }) => ordinal === item.ordinal)?.status ?? 'open',
        }
      : item,
  );
  const open = [...carried.filter(isOpen), ...added];
  const introduced = open.filter(({ classification }) => classification === 'introduced');
  const blocks = ({ classification, title }: Pick<FindingItem, 'classification' | 'title'>) =>
    classification === 'introduced' && !isDeferred(title);
  const unaddressed = criteria.filter((id) =>
    report.unaddressed.some((named) => named.trim().toLowerCase() === id.toLowerCase()),
  );
  const against = [
    ...open.filter(blocks).map(({ severity, title }) => `${severity} ${title}`),
    ...unaddressed.filter((id) => !isDeferred(id)).map((id) => `${id} is unaddressed`),
    ...report.criteria
      .filter(({ status }) => status === 'violated')
      .map(({ id }) => `${id} is violated`),
  ];
  const stuck = carried.find(
    (item, index) =>
      blocks(item) && item.status === 'not_fixed' && earlier[index]?.status === 'not_fixed',
  );
  const hadGrounds = report.findings.length + open.length + unaddressed.length > 0;

  const [verdict, why]: [ReviewVerdict, string?] = stuck
    ? ['NEEDS_HUMAN', `still not fixed after two rounds: ${stuck.title}`]
    : report.verdict === 'SHIP' && against.length > 0
      ? ['NEEDS_WORK', against.join('; ')]
      : report.verdict === 'NEEDS_WORK' && against.length === 0 && hadGrounds
        ? ['SHIP', 'all of its findings are low-confidence, pre-existing or deferred']
        : [report.verdict];
  const dropped = groupBy(
    report.findings.filter((finding) => !isConfident(finding)),
    ({ confidence }) => String(confidence),
  );
  return {
    verdict,
    overruled: verdict === report.verdict ? undefined : why,
    carried,
    added,
    introduced: introduced.length,
    preExisting: open.length - introduced.length,
    deferred: introduced.filter((finding) => !blocks(finding)).length,
    suppressed: Object.fromEntries(
      [...dropped].map(([confidence, findings]) => [confidence, findings.length]),
    ),
    unaddressed,
  };
}
