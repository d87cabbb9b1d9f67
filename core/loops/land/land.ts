import { messageOf, Refusal, UsageError } from '../../base/errors';
import type { Input } from '../../operations/contracts';
import { readProject, type Caller } from '../../session/session';
import { requireCleanTree, runLoop, type Tick, type TickOutcome } from '../shared/runner';
import { catchUp, label, requestReviewers, triggerReview, type Landing } from './actions';
import { finishAfterMerge } from './after-merge';
import { findCandidates, namedCandidate } from './candidates';
import { leaveStandIn } from './checkout';
import { classify, type Classified, type Situation } from './classify';
import { closeSpecs } from './close';
import type { Candidate } from './discovery';
import { fixCi, resolve } from './fixes';
import type { Action } from './decisions';
import { merge } from './merge';
import { requireLandSettings } from './settings';
import { isWaiting, prNeedsHuman, worstFirst, type PrVerdict } from './verdict';

const TICK_MS = 60_000;

const ACTIONS: Record<Action, (landing: Landing, why: string) => Promise<PrVerdict>> = {
  'resume-tail': (landing) => finishAfterMerge(landing, landing.facts.pr),
  close: closeSpecs,
  'ci-fix': fixCi,
  resolve,
  'trigger-review': triggerReview,
  'request-reviewers': requestReviewers,
  label,
  'catch-up': catchUp,
  merge,
};

export const land = (input: Input<'land'>, caller: Caller) =>
  runLoop(caller, 'land', input, (tick) => runTick(tick, input));

/** Classifies every pull request, then takes one action on each. */
async function runTick(tick: Tick, input: Input<'land'>): Promise<TickOutcome> {
  await requireCleanTree(tick);
  const project = await readProject(tick.session);
  const settings = requireLandSettings(project.snapshot);
  const candidates =
    input.pr === undefined
      ? await findCandidates(tick, project)
      : [await namedCandidate(tick, project, input.pr)];
  const situation = { tick, project, settings, mayMerge: input.merge === true };
  const found = await classifyAll(situation, candidates);

  const prs = `${found.length}`;
  const results: (PrVerdict & { url?: string })[] = [];
  for (const each of found) {
    const { name: spec, url } = each;
    tick.intend({ spec, prs, ...(url && { pr: url }) });
    const { verdict, why } = await act(tick, each).catch((error: unknown) => failed(tick, error));
    tick.say(`${url ?? spec}: ${verdict}, ${why}`);
    results.push({ verdict, why: `${spec}: ${why}`, url });
  }
  const sorted = worstFirst(results);
  const [worst] = sorted;
  if (!worst)
    return { verdict: 'NO_WORK', fields: { prs, reason: 'no finished spec has a pull request' } };
  const reason = sorted.map(({ why }) => why).join('; ');
  return {
    verdict: worst.verdict,
    fields: { prs, ...(worst.url && { pr: worst.url }), reason },
    ...(isWaiting(worst) && { again: TICK_MS }),
  };
}

async function classifyAll(
  situation: Situation,
  candidates: readonly Candidate[],
): Promise<Classified[]> {
  const found: Classified[] = [];
  for (const candidate of candidates) {
    const { name } = candidate;
    let url: string | undefined;
    try {
      const pr = await candidate.findPr();
      if (typeof pr === 'string') found.push({ name, decision: prNeedsHuman(pr) });
      if (typeof pr !== 'object' || found.some((each) => each.url && each.url === pr.url)) continue;
      url = pr.url;
      const classified = await classify(situation, candidate, pr);
      if (classified) found.push(classified);
    } catch (error) {
      found.push({ name, url, decision: failed(situation.tick, error) });
    }
  }
  return found;
}

async function act(tick: Tick, classified: Classified): Promise<PrVerdict> {
  if (!('landing' in classified)) return classified.decision;
  const { decision, landing } = classified;
  if ('verdict' in decision) return decision;
  const plan = `${decision.action}, since ${decision.why}`;
  if (tick.session.dryRun) return { verdict: 'NO_WORK', why: `dry run: would run ${plan}` };
  if (!(await tick.mayGoOn())) return { verdict: 'RESOLVING', why: `stopped before ${plan}` };
  tick.say(`${classified.name}: ${plan}`);
  return ACTIONS[decision.action](landing, decision.why).finally(() => leaveStandIn(tick));
}

/** One pull request's failure is its own verdict, so that the others are still served. */
function failed(tick: Tick, error: unknown): PrVerdict {
  if (error instanceof Error && !(error instanceof Refusal || error instanceof UsageError))
    tick.say(error.stack ?? error.message);
  return prNeedsHuman(messageOf(error));
}
