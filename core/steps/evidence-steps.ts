import { listed } from '../base/prose';
import { roundsOf } from '../dialects/flow/review-attempts';
import { stopsPerson } from '../evidence/established/established';
import { describeGaps, isContrary, isFailure, type Gap } from '../evidence/established/gap';
import { findingsOf, isOpen, receiptResultOf } from '../evidence/receipts';
import { roundCapOf } from '../evidence/review/rounds';
import type { ReviewKind } from '../evidence/review/subject';
import type { Spec } from '../specs/project';
import { needsReview, passesCompletionReview } from '../specs/review-policy';
import { proofOf } from '../trace/proof/proof';
import { resultsOf } from '../trace/proof/results';
import { makeStep, receipts, show, specrill } from './calls';
import { commitStep, dirtyIn } from './git-steps';
import { planStep } from './spec-steps';
import type { Standing } from './standing';
import type { Step } from './step';

type ReviewType = NonNullable<Gap['review']>;

/** What a finished spec still needs before it goes out: the cheap and the certain first, the reviewer last. */
export function evidenceStep(standing: Standing): Step | undefined {
  const { spec, gaps, away, origin } = standing;
  if (dirtyIn(standing).length > 0) return commitStep(standing);
  if (gaps.some(({ kind, task }) => kind === 'criteria' && !task)) return planStep(standing);
  const tests = gateStep(standing) ?? proofStep(standing);
  if (tests) return tests;
  // What QA found is for a person to weigh, in the draft pull request.
  const left = gaps.filter(({ review }) => review !== 'qa_verdict' || !origin);
  const reviewed = left.filter(({ kind, review }) => kind === 'finding' && review);
  for (const { review = 'completion_review', task } of reviewed) {
    const step = findingsStep(standing, review, task);
    if (step) return step;
  }
  // A merge that brings other work along makes the review stale, and gives it nothing new to judge.
  const wasOver = away !== undefined && passesCompletionReview(spec);
  const due = left.find(
    (gap) =>
      (gap.review === 'impl_review' || gap.review === 'completion_review') &&
      (!wasOver || stopsPerson(spec, gap)),
  );
  if (due)
    return reviewStep(standing, due.task ? 'impl' : 'completion', due.task ?? spec.id, due.text);
  const stop = left.find((gap) => stopsPerson(spec, gap));
  return (
    stop && makeStep('decide', 'person', `${stop.text} ${stop.next}`, show(stop.task ?? spec.id))
  );
}

function gateStep({ spec, facts, gaps }: Standing): Step | undefined {
  const gate = Object.keys(spec.project.settings.gates).find((id) =>
    gaps.some(({ key }) => key === `gates ${id}`),
  );
  if (gate === undefined) return undefined;
  const run = specrill(['gate', 'run', '--gate', gate], 'gate.run', { gate });
  return facts.gates.get(gate) === 'failed'
    ? makeStep('fix-tests', 'agent', `The gate "${gate}" failed on this code. Fix that first.`, run)
    : makeStep('gate', 'agent', `The gate "${gate}" has not passed on this code.`, run);
}

function proofStep({ spec, facts, gaps }: Standing): Step | undefined {
  const isSet = spec.project.settings.prove.command !== undefined;
  const asks = [
    { key: 'command', prompt: 'The command that runs the tests', words: true },
  ] as const;
  const prove = specrill(['prove', spec.id], 'prove', { spec: spec.id }, isSet ? [] : asks);
  const proofs = spec.criteria.all
    .filter(({ retired }) => !retired)
    .map((criterion) => ({ id: criterion.id, ...proofOf(spec, criterion, facts.proof) }));
  const failing = gaps.filter(isFailure);
  if (failing.length > 0) {
    const test = proofs
      .flatMap(({ tests }) => tests)
      .find(({ outcome, stale }) => outcome === 'failed' && !stale);
    const edit = test?.file === undefined ? undefined : { file: test.file, line: test.line ?? 1 };
    return makeStep('fix-tests', 'agent', `${describeGaps(failing)} Fix that first.`, prove, {
      edit,
    });
  }
  const missing = gaps.filter(({ kind }) => kind === 'proof');
  if (!facts.proof || (!isSet && missing.length === 0)) return undefined;
  const due = proofs.filter(
    ({ id, proof }) => proof === 'stale' || (proof !== 'passing' && !wasTried(spec, id)),
  );
  if (due.length > 0) {
    const reason = `The tests of ${listed(due.map(({ id }) => id))} have not run on this code.`;
    return makeStep('prove', 'agent', reason, prove);
  }
  const [gap] = missing;
  return gap && makeStep('fix-tests', 'agent', `${gap.text} ${gap.next}`, prove);
}

/** Running the same tests again would not give it one. */
const wasTried = (spec: Spec, id: string) =>
  resultsOf(spec).some(
    ({ source, criteria }) => source === 'prove' && criteria.some((each) => each.id === id),
  );

const latestIn = ({ facts, spec }: Standing, type: ReviewType, id = spec.id) =>
  facts.receipts.find(
    (receipt) => receipt.record.type === type && (receipt.task ?? receipt.spec)?.id === id,
  );

/** Nothing once the work has changed: only another round can tell whether that fixed them. */
export function findingsStep(
  standing: Standing,
  type: ReviewType,
  task?: string,
): Step | undefined {
  const { spec, facts, gaps } = standing;
  const receipt = latestIn(standing, type, task);
  const open = gaps.filter(
    (gap) => gap.kind === 'finding' && gap.review === type && gap.task === task && isContrary(gap),
  );
  if (!receipt?.current || open.length === 0) return undefined;
  const [said, read] = [describeGaps(open), receipts(spec.id)];
  if (receiptResultOf(receipt) !== 'NEEDS_WORK')
    return makeStep('decide', 'person', `${said} An agent cannot fix that.`, read, { task });
  const { path, line } = findingsOf(receipt).find((each) => isOpen(each) && each.path) ?? {};
  const plan = type === 'plan_review' ? spec.body?.path : undefined;
  const file = path ? facts.fromTop(path) : plan;
  // The path is a reviewer's word.
  const isInside = file !== undefined && !/^(?:[/\\]|\w:)|(?:^|[/\\])\.\.(?:[/\\]|$)/.test(file);
  const fix = type === 'plan_review' ? 'Revise the spec or its tasks.' : 'Fix that in the code.';
  return makeStep('fix-findings', 'agent', `${said} ${fix}`, read, {
    task,
    edit: isInside ? { file, line: line ?? 1 } : undefined,
  });
}

export function reviewStep(standing: Standing, kind: ReviewKind, id: string, reason: string): Step {
  const { spec, env, position } = standing;
  const task = kind === 'impl' ? spec.project.task(id) : undefined;
  const about = { task: task?.id };
  const latest = latestIn(standing, `${kind}_review`, id);
  const { rounds, last } = roundsOf({ kind, spec, task });
  if (rounds >= roundCapOf(spec, env)) {
    const spent = `${id} has had ${rounds} rounds of review without a SHIP verdict. Review it yourself, or raise review.maxIterations.`;
    return makeStep('decide', 'person', spent, receipts(spec.id), about);
  }
  // On the default branch there is no fork point to review from.
  const isOnBase = kind !== 'plan' && position?.branch === (position?.base ?? position?.branch);
  const base = isOnBase
    ? (task ? [task] : spec.tasks).map((each) => each.recordedEvidence.base).find(Boolean)
    : undefined;
  // The verdict on this very content was set aside, or its receipt is gone.
  const force = last !== undefined && latest?.current !== false;
  const asks = needsReview({ spec, task, env })
    ? []
    : [{ key: 'backend', prompt: 'The agent that reviews' }];
  const flags = [...(base ? ['--base', base] : []), ...(force ? ['--force'] : [])];
  const input = { kind, id, ...(base && { base }), ...(force && { force }) };
  const action = specrill(['review', kind, id, ...flags], 'review', input, asks);
  return makeStep(kind === 'plan' ? 'review-plan' : 'review', 'agent', reason, action, about);
}
