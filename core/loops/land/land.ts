import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, Refusal, UsageError } from '../../base/errors';
import { listPrs, requireBranchName } from '../../host/gh';
import type { Input } from '../../operations/contracts';
import { readProject, type Caller } from '../../session/session';
import type { Spec } from '../../specs/project';
import { isFinished } from '../../specs/status';
import { viewOnBranch } from '../shared/branch-view';
import { requireCleanTree, runLoop, type Tick, type TickOutcome } from '../shared/runner';
import { qaReceiptPath } from '../shared/spec-steps';
import { catchUp, label, requestReviewers, triggerReview, type Landing } from './actions';
import { finishAfterMerge } from './after-merge';
import { choosePr } from './discovery';
import { NO_FEEDBACK, type Facts } from './facts';
import { fixCi, resolve } from './fixes';
import { decideLanding, MERGEABILITY_UNKNOWN, type Action, type LandDecision } from './decisions';
import { readFeedback, readPr } from './github';
import { merge } from './merge';
import { landLedger } from './record';
import { requireLandSettings, type LandSettings } from './settings';
import { isWaiting, prNeedsHuman, worstFirst, type PrVerdict } from './verdict';

const TICK_MS = 60_000;
const POLLS = 3;
const POLL_MS = 3000;

const ACTIONS: Record<Action, (landing: Landing, why: string) => Promise<PrVerdict>> = {
  'resume-tail': (landing) => finishAfterMerge(landing, landing.facts.pr),
  'ci-fix': fixCi,
  resolve,
  'trigger-review': triggerReview,
  'request-reviewers': requestReviewers,
  label,
  'catch-up': catchUp,
  merge,
};

type Classified = { readonly spec: string; readonly url?: string } & (
  { readonly decision: PrVerdict } | { readonly decision: LandDecision; readonly landing: Landing }
);

export const land = (input: Input<'land'>, caller: Caller) =>
  runLoop(caller, 'land', input, (tick) => runTick(tick, input.merge === true));

/** Classifies every pull request without writing, then takes one action on each. */
async function runTick(tick: Tick, mayMerge: boolean): Promise<TickOutcome> {
  await requireCleanTree(tick);
  const project = await readProject(tick.session);
  const settings = requireLandSettings(project.snapshot);
  const finishing = [...landLedger(tick.session.layout).read().values()].map(
    (each) => each.tail_spec,
  );
  const found: Classified[] = [];
  for (const spec of project.specs) {
    const isFinishing = finishing.includes(spec.id);
    if (spec.done && !isFinishing) continue;
    const classified = await classify(tick, spec, isFinishing, settings, mayMerge);
    if (classified) found.push(classified);
  }

  const prs = `${found.length}`;
  const results: (PrVerdict & { url?: string })[] = [];
  for (const each of found) {
    const { spec, url } = each;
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

async function classify(
  tick: Tick,
  listed: Spec,
  isFinishing: boolean,
  settings: LandSettings,
  mayMerge: boolean,
): Promise<Classified | undefined> {
  const { tools, git, session } = tick;
  const { id } = listed;
  let url: string | undefined;
  try {
    const { spec, tip } = await viewOnBranch(listed, git);
    if (!isFinished(spec) && !isFinishing) return undefined;
    const chosen = choosePr(await listPrs(tools, requireBranchName(spec.branch)));
    if (chosen === undefined) return undefined;
    if (typeof chosen === 'string') return { spec: id, decision: prNeedsHuman(chosen) };
    url = chosen.url;
    const receipt = `${await tools.git('rev-parse', '--show-prefix')}${qaReceiptPath(id)}`;
    for (let polls = 0; ; polls++) {
      const pr = await readPr(tools, chosen.number);
      const facts: Facts = {
        ...(pr.state === 'OPEN' ? await readFeedback(tools, pr, receipt) : NO_FEEDBACK),
        spec: id,
        pr,
        record: landLedger(session.layout).read().get(pr.url) ?? {},
        unpushed:
          tip !== undefined &&
          tip !== pr.head &&
          (await git.run(['merge-base', '--is-ancestor', pr.head, tip])).code === 0,
        now: Date.now(),
      };
      const decision = decideLanding(facts, settings, mayMerge);
      if (decision !== MERGEABILITY_UNKNOWN || polls === POLLS)
        return { spec: id, url, decision, landing: { tick, spec, facts, settings } };
      await sleep(POLL_MS);
    }
  } catch (error) {
    return { spec: id, url, decision: failed(tick, error) };
  }
}

async function act(tick: Tick, classified: Classified): Promise<PrVerdict> {
  if (!('landing' in classified)) return classified.decision;
  const { decision, landing } = classified;
  if ('verdict' in decision) return decision;
  const plan = `${decision.action}, since ${decision.why}`;
  if (tick.session.dryRun) return { verdict: 'NO_WORK', why: `dry run: would run ${plan}` };
  if (!(await tick.mayGoOn())) return { verdict: 'RESOLVING', why: `stopped before ${plan}` };
  tick.say(`${classified.spec}: ${plan}`);
  return ACTIONS[decision.action](landing, decision.why);
}

/** One pull request's failure is its own verdict, so that the others are still served. */
function failed(tick: Tick, error: unknown): PrVerdict {
  if (error instanceof Error && !(error instanceof Refusal || error instanceof UsageError))
    tick.say(error.stack ?? error.message);
  return prNeedsHuman(messageOf(error));
}
