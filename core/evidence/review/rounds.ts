import { Refusal } from '../../base/errors';
import { roundsOf } from '../../dialects/flow/review-attempts';
import type { Spec } from '../../specs/project';
import type { Environment } from '../../workspace/layout';
import type { Reviewed } from './subject';

/** Refuses a review past the cap, and a second one of the same content. */
export function requireRound(
  reviewed: Reviewed,
  artifact: string,
  env: Environment,
  force: boolean,
): void {
  const { last, rounds } = roundsOf(reviewed);
  if (rounds >= roundCapOf(reviewed.spec, env))
    throw new Refusal(
      'review-cap',
      `${reviewed.id} has had ${rounds} rounds of review without a SHIP verdict.`,
      'Review it yourself, or raise review.maxIterations.',
    );
  if (!force && last?.artifact === artifact)
    throw new Refusal(
      'review-unchanged',
      `NOT_RETRYABLE: artifact unchanged since last verdict (${last.verdict}).`,
      'Change the work first, or pass --force.',
      {
        reason: `Nothing in ${reviewed.id} has changed since its last review, which said ${last.verdict}.`,
        next: 'Change the work first.',
        ways: [{ kind: 'retry', label: 'Review Again', input: { force: true } }],
      },
    );
}

export function roundCapOf({ project }: Spec, env: Environment): number {
  const override = Number(env.MAX_REVIEW_ITERATIONS);
  return override >= 1 ? override : project.config.review.maxIterations;
}
