import type { Facts } from './facts';
import type { LandSettings } from './settings';

export interface ReviewStatus {
  /** The review that is still missing. */
  readonly missing: string | undefined;
  /** Asking a person for a review is all that is left. */
  readonly needsPerson: boolean;
  readonly botReviewed: boolean;
}

export const isWithinWaitTime = ({ now, pr }: Facts, { patienceMinutes }: LandSettings): boolean =>
  now < pr.pushedAt + patienceMinutes * 60_000;

export const plainLogin = (login: string): string =>
  login.toLowerCase().replace(/^@|\[bot\]$/g, '');

export function reviewStatusOf(facts: Facts, settings: LandSettings): ReviewStatus {
  const { reviewDecision } = facts.pr;
  const { reviewSignal } = settings;
  const botReviewed = hasBotReview(facts, settings);
  const unmet = (missing: string, needsPerson = false) => ({ missing, needsPerson, botReviewed });
  if (reviewDecision === 'CHANGES_REQUESTED') return unmet('a reviewer has requested changes');
  if (reviewSignal === 'silence') {
    if (!botReviewed) return unmet('no automated reviewer has reviewed the latest commit');
    if (isWithinWaitTime(facts, settings))
      return unmet('waiting for review comments until land.patienceMinutes have passed');
  } else if (reviewSignal === 'approve') {
    if (reviewDecision !== 'APPROVED') return unmet('it is not approved', true);
  } else {
    const latest = facts.reviews.findLast(
      ({ login }) => plainLogin(login) === plainLogin(reviewSignal),
    );
    if (latest?.state !== 'APPROVED' && latest?.state !== 'COMMENTED')
      return unmet(`${reviewSignal} has not approved it`, !isBot(reviewSignal, settings));
  }
  return { missing: undefined, needsPerson: reviewDecision === 'REVIEW_REQUIRED', botReviewed };
}

const isBot = (login: string, { automatedReviewers }: LandSettings) =>
  login.endsWith('[bot]') || automatedReviewers.map(plainLogin).includes(plainLogin(login));

function hasBotReview({ pr, reviews, comments }: Facts, settings: LandSettings): boolean {
  const isClean = (body: string) =>
    settings.cleanReviewCommentPattern?.test(body.replace(/\s+/g, ' ')) === true &&
    (body.toLowerCase().match(/\b[0-9a-f]{7,64}\b/g) ?? []).some((hex) => pr.head.startsWith(hex));
  return (
    reviews.some(
      ({ login, commit, at }) => isBot(login, settings) && (commit === pr.head || at > pr.pushedAt),
    ) || comments.some(({ login, body }) => isBot(login, settings) && isClean(body))
  );
}
