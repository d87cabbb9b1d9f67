import { Refusal } from '../../base/errors';
import { quote } from '../../base/prose';
import { freshnessOf, loadEvidenceFacts } from '../../evidence/freshness';
import { findingsOf, isOpen, loadReceipts, receiptResultOf } from '../../evidence/receipts';
import { isAmong, loadDeferred, planDeferral } from '../../evidence/review/deferred';
import { findLatest } from '../../evidence/review/receipt-plan';
import { requireReviewed } from '../../evidence/review/subject';
import { branchOf } from '../../host/git-folders';
import { change } from '../../session/change';
import { requirePerson } from '../../session/guards';
import { openSession, readProject, type Caller } from '../../session/session';
import { requireSpec } from '../../specs/lookup';
import type { Input } from '../contracts';

export async function list(input: Input<'receipts'>, caller: Caller) {
  const session = openSession(caller);
  const project = await readProject(session);
  const spec = input.spec === undefined ? undefined : requireSpec(project, input.spec);
  const facts = await loadEvidenceFacts(project, session.git);
  const receipts = loadReceipts(project)
    .filter((receipt) => !spec || receipt.spec === spec)
    .map((receipt) => {
      const { type, id, mode, timestamp, warning } = receipt.record;
      return {
        type,
        id,
        mode,
        timestamp,
        warning,
        path: receipt.file.path,
        verdict: receiptResultOf(receipt),
        ...freshnessOf(project, receipt, facts),
        findings: findingsOf(receipt).filter(isOpen),
      };
    });
  return { receipts, count: receipts.length };
}

/** Puts off an open finding, by its number, or an unaddressed R-ID. The next review does not count it. */
export function defer({ kind, id, finding }: Input<'review.defer'>, caller: Caller) {
  const session = openSession(caller);
  requirePerson(caller);
  const { root, git } = session.layout;
  const branch = git && branchOf(git);
  return change(session, (project) => {
    const reviewed = requireReviewed(project, kind, id);
    const { findings, unaddressed } = findLatest(reviewed)?.record ?? {};
    const item = findings?.items
      .filter(isOpen)
      .find(({ ordinal }) => String(ordinal) === finding.replace('#', ''));
    if (!item && !unaddressed?.includes(finding))
      throw new Refusal(
        'finding-unknown',
        `The last ${kind} review of ${reviewed.id} has no open ${quote(finding)}.`,
        'See "specrill receipts".',
      );
    const name = item?.title ?? finding;
    const writes = isAmong(loadDeferred(root, branch), reviewed.spec.id, name)
      ? []
      : [planDeferral(root, branch, item ?? `${reviewed.spec.id} ${finding}`)];
    return {
      writes,
      result: {
        id: reviewed.id,
        message: `Deferred ${quote(name)}. Review again for a new verdict.`,
      },
    };
  });
}
