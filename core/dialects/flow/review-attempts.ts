import * as z from 'zod';
import { sha256 } from '../../base/digest';
import { Refusal } from '../../base/errors';
import type { Spec, Task } from '../../specs/project';
import { fieldsOf, type Fields } from '../../store/record-write';
import type { Write } from '../../store/write';
import { SPEC_DEFAULTS, updateSpec } from './record-plans';
import { readSpecSidecar, specRecordOf } from './sidecars';

// The committed record of reviews: `review_attempts` and the round counters in the spec's sidecar.

interface ReviewSubject {
  readonly kind: 'plan' | 'impl' | 'completion';
  readonly spec: Spec;
  readonly task?: Task;
}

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

function ledgerOf(reviewed: ReviewSubject) {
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
    rounds: (task ? implRounds[task.id] : specRecordOf(spec)?.plan_review_rounds) ?? 0,
  };
}

/** The rounds used since the last SHIP, and the last verdict with the content that it was about. */
export function roundsOf(reviewed: ReviewSubject) {
  const { own, rounds } = ledgerOf(reviewed);
  const last = own.findLast(({ outcome }) => outcome === 'verdict');
  return {
    rounds,
    last: last && { verdict: String(last.verdict), artifact: last.artifact_sha256 },
  };
}

/** How many attempts in a row gave no verdict. */
export function failuresInARow(reviewed: ReviewSubject): number {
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
  readonly result: { readonly verdict: keyof typeof STATUSES } | { readonly failure: string };
}

const STATUSES = {
  SHIP: 'ship',
  NEEDS_WORK: 'needs_work',
  MAJOR_RETHINK: 'needs_work',
  NEEDS_HUMAN: 'needs_human',
};

/** A verdict uses a round, and SHIP gives them all back. A failure uses none. */
export function planAttempt(reviewed: ReviewSubject, attempt: Attempt, now: string): Write {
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
