import { Refusal, UsageError } from '../../base/errors';
import { failuresInARow, planAttempt, type Attempt } from '../../dialects/flow/review-attempts';
import { change } from '../../session/change';
import type { Session, Supervise } from '../../session/session';
import { reviewLock } from '../../store/flowctl-locks';
import { AgentFailure, askAgent } from '../agents/ask';
import { chooseReviewer } from '../agents/backend';
import { hasSameCode, loadChangedSince } from '../changed-since';
import { freshnessOf, loadEvidenceFacts } from '../freshness';
import { isOpen } from '../receipts';
import { triage, triageFields } from '../triage';
import { readReport } from './answer';
import { findSameModel } from './authorship';
import { isAmong } from './deferred';
import { judge } from './judge';
import { observe, type ReviewTarget, type Work } from './observe';
import { renderPrompt } from './prompt';
import { findEarlier, findingsContainer, findLatest, planReceipt } from './receipt-plan';
import { requireRound } from './rounds';
import { criteriaIn, requireReviewed, type Reviewed } from './subject';

/** The third attempt in a row without a verdict. flowctl exits 5 for it. */
class ReviewerUnavailable extends UsageError {
  readonly code = 'reviewer-down';
}

export interface ReviewRequest extends ReviewTarget {
  readonly backend?: string;
  readonly author?: string;
  readonly force?: boolean;
  readonly triage?: boolean;
}

export interface ReviewResult {
  readonly id: string;
  readonly verdict: string;
  /** Why the verdict is not the reviewer's own. */
  readonly overruled?: string;
  readonly warning?: string;
  readonly receipt: string;
  readonly message: string;
}

export async function runReview(session: Session, input: ReviewRequest): Promise<ReviewResult> {
  const work = await observe(session, input);
  const { reviewed, git, head, base } = work;
  if (
    reviewed.kind === 'impl' &&
    base &&
    input.triage !== false &&
    !/^(?:1|true)$/i.test(session.env.FLOW_RALPH_NO_TRIAGE ?? '')
  ) {
    const triaged = await triage(git, base, head);
    // Triage reads no findings, so it cannot clear one that is open.
    if (triaged.skip && !findLatest(reviewed)?.record.findings?.items.some(isOpen))
      return change(session, (project, now) => ({
        writes: planReceipt(
          requireReviewed(project, 'impl', reviewed.id),
          triageFields(triaged, base, head, now),
        ),
        result: {
          id: reviewed.id,
          verdict: 'SHIP',
          receipt: reviewed.receiptPath,
          message: `SHIP without a review: ${triaged.reason}.`,
        },
      }));
  }
  return askReviewer(session, input, work);
}

async function askReviewer(
  session: Session,
  input: ReviewRequest,
  work: Work,
): Promise<ReviewResult> {
  const { reviewed, head, base, artifact } = work;
  const { env, layout, signal } = session;
  const forced = input.force ?? false;
  const backend = chooseReviewer({
    spec: reviewed.spec,
    task: reviewed.task,
    flag: input.backend,
    env,
  });
  // The same diff on other code is another thing to judge, as after a rebase.
  const mayRepeat = forced || (await isLatestStale(work));
  requireRound(reviewed, artifact, env, mayRepeat);
  const latest = lastRoundOf(reviewed);
  const earlier = findEarlier(reviewed, backend.name);
  const warning = await findSameModel(work.git, reviewed, backend, base, input.author);
  session.progress?.(
    [warning, `${backend.written} is reviewing ${reviewed.id}.`].filter(Boolean).join(' '),
  );

  const attempt = {
    backend: backend.name,
    model: backend.model,
    effort: backend.effort,
    head,
    base,
    artifact,
    forced,
  };
  const record = <Result extends object>(
    plan: (
      fresh: Reviewed,
      now: string,
    ) => { writes: ReturnType<typeof planReceipt>; result: Result },
  ) =>
    change(session, (project, now) => ({
      ...plan(requireReviewed(project, reviewed.kind, reviewed.id), now),
      locks: [reviewLock(reviewed.spec.id)],
    }));
  let output = '';
  try {
    const prompt = renderPrompt(reviewed, work.diff, earlier.filter(isOpen));
    const supervise: Supervise = session.supervise ?? ((_session, ask) => ask({ env }));
    const answer = await supervise(session, (more) =>
      askAgent(backend, prompt, { root: layout.root, signal, ...more }),
    );
    output = answer.text;
    const report = readReport(
      output,
      work.globals.map(({ id }) => id),
    );
    const judgement = judge(report, {
      criteria: criteriaIn(reviewed),
      earlier,
      isDeferred: (name) => isAmong(work.deferred, reviewed.spec.id, name),
    });
    const after = await observe(session, input).catch((error: unknown) =>
      error instanceof Refusal ? undefined : Promise.reject(error as Error),
    );
    if (after?.artifact !== artifact || after.dirty !== work.dirty) throw changedMeanwhile();
    const { project } = reviewed.spec;
    const moved = await loadChangedSince(project, work.git, after.head, [head]);
    if (!hasSameCode(project, moved.get(head))) throw changedMeanwhile();

    const { verdict, overruled, introduced, preExisting, suppressed, unaddressed, deferred } =
      judgement;
    const model = backend.model ?? answer.model;
    return await record((fresh, now) => {
      if (lastRoundOf(fresh) !== latest) throw changedMeanwhile();
      requireRound(fresh, artifact, env, mayRepeat);
      const receipt = {
        verdict,
        reviewer_verdict: report.verdict,
        mode: backend.name,
        spec: backend.written,
        model: model ?? null,
        effort: backend.effort,
        session_id: answer.session ?? null,
        timestamp: now,
        base,
        head,
        plan_sha256: work.plan,
        review: output,
        warning,
        introduced_count: introduced,
        pre_existing_count: preExisting,
        suppressed_count: suppressed,
        unaddressed,
        criteria: work.globals.length > 0 ? report.criteria : undefined,
        walkthrough: deferred > 0 ? { deferred } : undefined,
        findings: findingsContainer(
          fresh,
          { backend: backend.name, head, base, text: output },
          judgement,
        ),
      };
      const message = `${verdict} for ${fresh.id}${overruled ? `. ${backend.name} said ${report.verdict}, but: ${overruled}` : ''}.`;
      return {
        writes: [
          ...planReceipt(fresh, receipt),
          planAttempt(fresh, { ...attempt, model, output, result: { verdict } }, now),
        ],
        result: {
          ...receipt,
          id: fresh.id,
          overruled,
          receipt: fresh.receiptPath,
          message,
        },
      };
    });
  } catch (error) {
    if (!(error instanceof AgentFailure)) throw error;
    const failed: Attempt = { ...attempt, output, result: { failure: error.kind } };
    const { failures } = await record((fresh, now) => ({
      writes: [planAttempt(fresh, failed, now)],
      result: { failures: failuresInARow(fresh) + 1 },
    }));
    const message = `${error.message} This did not count as a review round.`;
    throw failures >= 3
      ? new ReviewerUnavailable(`${message} That is ${failures} failures in a row.`)
      : new UsageError(message);
  }
}

const lastRoundOf = (reviewed: Reviewed) => findLatest(reviewed)?.record.findings?.sourceReceiptId;

async function isLatestStale({ reviewed, git }: Work): Promise<boolean> {
  const { project } = reviewed.spec;
  const latest = findLatest(reviewed);
  if (!latest) return false;
  return !freshnessOf(project, latest, await loadEvidenceFacts(project, git, [latest])).current;
}

const changedMeanwhile = () =>
  new Refusal(
    'changed-meanwhile',
    'The work or its receipt changed during the review, so the result was discarded.',
    'Check what changed, then review again.',
  );
