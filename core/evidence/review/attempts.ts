import * as z from 'zod';
import { sha256 } from '../../base/digest';
import { Refusal } from '../../base/errors';
import { configValue } from '../../config/flow-config';
import { SPEC_DEFAULTS, updateSpec } from '../../dialects/flow/record-plans';
import { readSpecSidecar } from '../../dialects/flow/sidecars';
import { fieldsOf, type Fields } from '../../store/record-write';
import type { Write } from '../../store/write';
import type { Environment } from '../../workspace/layout';
import type { ReviewVerdict } from '../receipts';
import type { Reviewed } from './subject';

// The committed record of reviews: `review_attempts` and the round counters in the spec's sidecar.

const ledgerSchema = z.object({
  review_attempts: z
    .array(
      z
        .looseObject({
          scope: z.unknown(),
          outcome: z.unknown(),
          verdict: z.unknown(),
          artifact_sha256: z.unknown(),
          superseded_by: z.unknown(),
        })
        .partial(),
    )
    .nullish(),
  impl_review_rounds: z.record(z.string(), z.number()).nullish(),
});

function ledgerOf(reviewed: Reviewed) {
  const { spec, task, kind } = reviewed;
  const ledger = ledgerSchema.safeParse(fieldsOf(spec.sidecar, readSpecSidecar)).data;
  if (!ledger)
    throw new Refusal(
      'record-invalid',
      `The review records in the sidecar of ${spec.id} have the wrong shape.`,
      'Correct them, or restore the file from git.',
    );
  const scope = task ? `impl:${task.id}` : kind;
  const all = ledger.review_attempts ?? [];
  const implRounds = ledger.impl_review_rounds ?? {};
  // Plan and completion reviews share one counter.
  return {
    all,
    scope,
    implRounds,
    own: all.filter((row) => row.scope === scope && !row.superseded_by),
    rounds: (task ? implRounds[task.id] : spec.record?.plan_review_rounds) ?? 0,
  };
}

/** Refuses a review past the cap, and a second one of the same content. */
export function requireRound(
  reviewed: Reviewed,
  artifact: string,
  env: Environment,
  force: boolean,
): void {
  const { own, rounds } = ledgerOf(reviewed);
  const cap =
    [env.MAX_REVIEW_ITERATIONS, configValue(reviewed.spec.project.snapshot, 'review.maxIterations')]
      .map(Number)
      .find((value) => value >= 1) ?? 8;
  if (rounds >= cap)
    throw new Refusal(
      'review-cap',
      `${reviewed.id} has had ${rounds} rounds of review without shipping.`,
      'A person should look at it, or raise review.maxIterations.',
    );
  const last = own.findLast(({ outcome }) => outcome === 'verdict');
  if (!force && last?.artifact_sha256 === artifact)
    throw new Refusal(
      'review-unchanged',
      `NOT_RETRYABLE: artifact unchanged since last verdict (${String(last.verdict)}).`,
      'Change the work first, or pass --force.',
    );
}

/** How many attempts in a row gave no verdict. */
export function failuresInARow(reviewed: Reviewed): number {
  const { own } = ledgerOf(reviewed);
  return own.length - 1 - own.findLastIndex(({ outcome }) => outcome !== 'transport_failure');
}

export interface Attempt {
  readonly backend: string;
  readonly model?: string;
  readonly effort?: string;
  readonly head: string;
  readonly base: string | undefined;
  readonly artifact: string;
  readonly forced: boolean;
  readonly output: string;
  readonly result: { readonly verdict: ReviewVerdict } | { readonly failure: string };
}

const STATUSES = {
  SHIP: 'ship',
  NEEDS_WORK: 'needs_work',
  MAJOR_RETHINK: 'needs_work',
  NEEDS_HUMAN: 'needs_human',
};

/** A verdict uses a round, and SHIP gives them all back. A failure uses none. */
export function planAttempt(reviewed: Reviewed, attempt: Attempt, now: string): Write {
  const { spec, task, kind } = reviewed;
  const { all, scope, rounds, implRounds } = ledgerOf(reviewed);
  const { result, output } = attempt;
  const verdict = 'verdict' in result ? result.verdict : null;
  const row = {
    timestamp: now,
    scope,
    kind,
    counter_kind: task ? 'impl' : 'plan',
    task: task?.id ?? null,
    backend: attempt.backend,
    model: attempt.model,
    effort: attempt.effort,
    outcome: verdict ? 'verdict' : 'transport_failure',
    verdict,
    failure_class: 'failure' in result ? result.failure : null,
    round_consumed: verdict !== null,
    superseded_by: null,
    head_sha: attempt.head,
    head_sha_observed: true,
    base_sha: attempt.base,
    output_sha256: sha256(output),
    output_bytes: Buffer.byteLength(output),
    artifact_sha256: attempt.artifact,
    reservation_id: crypto.randomUUID().replaceAll('-', ''),
    hash_epoch: 0,
    forced: attempt.forced,
    finalized: { receipt: 'complete', digest: 'complete', status: 'complete' },
  };
  const used = verdict === 'SHIP' ? 0 : rounds + 1;
  const counters: Fields = !verdict
    ? {}
    : task
      ? { impl_review_rounds: { ...implRounds, [task.id]: used } }
      : {
          plan_review_rounds: used,
          [`${kind}_review_status`]: STATUSES[verdict],
          [`${kind}_reviewed_at`]: now,
        };
  return updateSpec(spec, now, { review_attempts: [...all, row], ...counters }, SPEC_DEFAULTS);
}
