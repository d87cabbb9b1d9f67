import { listed } from '../../base/prose';
import { failureOf } from '../../host/tools';
import type { Facts } from './facts';
import { LABEL, waitFor } from './decisions';
import { isOutage, readPr, restArgs } from './github';
import { landLedger, type LandRecord } from './record';
import type { LandSettings } from './settings';
import { plainLogin } from './review-status';
import { prNeedsHuman, type PrVerdict } from './verdict';
import { sendBody } from '../../host/gh';
import type { Project, Spec } from '../../specs/project';
import type { Tick } from '../shared/runner';

// The actions that only talk to GitHub.

/** One pull request, as it was checked. */
export interface Landing {
  readonly tick: Tick;
  readonly project: Project;
  /** As its head has them. A pull request that the user named may have none. */
  readonly specs: readonly Spec[];
  readonly facts: Facts;
  readonly settings: LandSettings;
}

export async function updateRecord({ tick, facts }: Landing, change: LandRecord): Promise<void> {
  await landLedger(tick.session.layout).update(facts.pr.url, (old) => ({
    ...old,
    ...change,
    ts: new Date().toISOString(),
  }));
}

/** What lets a later tick see that our push dismissed an approval. */
export const pushRecord = ({ facts }: Landing, head: string): LandRecord => ({
  land_pushed_sha: head,
  decision_at_push: facts.pr.reviewDecision,
});

/** This endpoint also creates a label that the repository lacks. */
export async function label({ tick, facts: { pr } }: Landing, why: string): Promise<PrVerdict> {
  const command = ['gh', ...restArgs(pr, `issues/${pr.number}/labels`), '-f', `labels[]=${LABEL}`];
  const ended = await tick.tools.attempt(command);
  return prNeedsHuman(
    ended.code === 0
      ? `${why}: remove the label ${LABEL} to continue`
      : `${why}, and ${failureOf(['gh', 'api'], ended).message}`,
  );
}

export async function triggerReview(landing: Landing, why: string): Promise<PrVerdict> {
  const { tick, facts, settings } = landing;
  await sendBody(tick.tools, ['gh', 'pr', 'comment', `${facts.pr.number}`], settings.reviewTrigger);
  await updateRecord(landing, { triggerSha: facts.pr.head });
  return { verdict: 'AWAITING_REVIEW', why: `${why}, so a review was triggered` };
}

export async function requestReviewers(landing: Landing, why: string): Promise<PrVerdict> {
  const { tick, facts, settings } = landing;
  const { pr } = facts;
  // GitHub asks the code owners by itself once a draft is ready, and refuses to ask the author.
  const names = settings.requestReviewers
    .map((name) => name.replace(/^@/, ''))
    .filter((name) => !['codeowners', plainLogin(pr.author)].includes(plainLogin(name)));
  if (pr.isDraft) await tick.tools.gh('pr', 'ready', `${pr.number}`);
  if (names.length > 0)
    await tick.tools.gh(
      ...restArgs(pr, `pulls/${pr.number}/requested_reviewers`),
      ...names.map((name) => {
        const [, team] = name.split('/');
        return `--raw-field=${team ? `team_reviewers[]=${team}` : `reviewers[]=${name}`}`;
      }),
    );
  await updateRecord(landing, { reviewRequestSha: pr.head });
  const done = names.length > 0 ? `asked ${listed(names)}` : 'it is ready for review';
  return waitFor(facts, settings, `${done}, since ${why}`);
}

export async function catchUp(landing: Landing, why: string): Promise<PrVerdict> {
  const { tick, facts } = landing;
  const { pr } = facts;
  const command = ['gh', 'pr', 'update-branch', `${pr.number}`];
  const ended = await tick.tools.attempt(command);
  if (ended.code === 0) {
    const { head } = await readPr(tick.tools, pr.number);
    await updateRecord(landing, {
      catch_up_fail: undefined,
      ...(head !== pr.head && pushRecord(landing, head)),
    });
    return { verdict: 'RESOLVING', why: `${why}, so GitHub was asked to update it` };
  }
  const failure = failureOf(command, ended);
  if (isOutage(ended)) throw failure;
  if (/conflict/i.test(failure.message))
    return { verdict: 'BLOCKED', why: `it conflicts with ${pr.base}` };
  if (facts.record.catch_up_fail === failure.message) return label(landing, failure.message);
  await updateRecord(landing, { catch_up_fail: failure.message });
  return { verdict: 'RESOLVING', why: failure.message };
}
