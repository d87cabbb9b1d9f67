import type { QaReport } from '../shared/prompts';

export interface QaOutcome {
  readonly qa_outcome: 'SHIP' | 'NEEDS_WORK' | 'BLOCKED' | 'NA';
  readonly verdict: 'SHIP' | 'NEEDS_WORK';
  readonly blocked_reason?: string;
  readonly na_reason?: string;
}

/** The fields of a QA receipt. `captured` says whether the agent left any evidence. */
export function judgeQa(report: QaReport, criteria: readonly string[], captured: boolean) {
  const rids = criteria.map((id) => ({
    id,
    coverage: report.criteria.find((each) => each.id === id)?.coverage ?? 'no_live_scenario',
  }));
  const covered = rids.filter(({ coverage }) => coverage !== 'no_live_scenario').length;
  const open = report.findings
    .filter(({ severity }) => severity === 'P0' || severity === 'P1')
    .map((finding, index) => ({ id: `qa-${index + 1}`, ...finding }));
  return {
    ...outcomeOf(report, open.length > 0 || covered < rids.length, captured),
    rid_coverage: { covered, total: rids.length, rids },
    open_p0p1: open,
  };
}

function outcomeOf(
  { blocked, notApplicable }: QaReport,
  failed: boolean,
  captured: boolean,
): QaOutcome {
  if (blocked) return { qa_outcome: 'BLOCKED', verdict: 'NEEDS_WORK', blocked_reason: blocked };
  if (notApplicable) return { qa_outcome: 'NA', verdict: 'SHIP', na_reason: notApplicable };
  if (failed) return { qa_outcome: 'NEEDS_WORK', verdict: 'NEEDS_WORK' };
  return captured
    ? { qa_outcome: 'SHIP', verdict: 'SHIP' }
    : { qa_outcome: 'BLOCKED', verdict: 'NEEDS_WORK', blocked_reason: 'No evidence was captured.' };
}
