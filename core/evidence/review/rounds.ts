import { Refusal } from '../../base/errors';
import { reviewFieldsOf, roundsOf } from '../../dialects/flow/review-attempts';
import type { Spec } from '../../specs/project';
import { CONFIG_FILE, SETTINGS_FILE, type Environment } from '../../workspace/layout';
import { receiptFiles } from '../receipts';
import type { Reviewed } from './subject';

/** Refuses a review past the cap, and a second one of the same content. */
export function requireRound(
  reviewed: Reviewed,
  artifact: string,
  env: Environment,
  force: boolean,
): void {
  const { last, rounds } = roundsOf(reviewed);
  const override = Number(env.MAX_REVIEW_ITERATIONS);
  const cap = override >= 1 ? override : reviewed.spec.project.config.review.maxIterations;
  if (rounds >= cap)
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
    );
}

/** All that decides whether work passes. A worker must leave it as it was. */
export function reviewFingerprint(spec: Spec): string {
  const { project } = spec;
  const settings = [CONFIG_FILE, SETTINGS_FILE].map((file) => project.snapshot.file(file));
  return JSON.stringify([
    reviewFieldsOf(spec),
    [...settings, ...receiptFiles(project)].map((file) => file?.text),
  ]);
}
