import { Refusal, UsageError } from '../../base/errors';
import { configOf, loadConfig } from '../../config/flow-config';
import type { Facts } from '../../evidence/established/facts';
import { isSamePlace } from '../../host/files';
import { listPrs, requireBranchName } from '../../host/gh';
import { MAX_STRIKES, strikesOf } from '../../loop-state/strikes';
import { unmergedTasks } from '../../loop-state/task-work-trees';
import type { Input } from '../../operations/contracts';
import { setReady } from '../../operations/specs/specs';
import { loadLiveRuns } from '../../runs/record';
import { readProjectForWork } from '../../session/readiness';
import { findActor, type Caller } from '../../session/session';
import { requireSpec } from '../../specs/lookup';
import type { Spec } from '../../specs/project';
import { isQaFresh, needsQa } from '../../steps/progress';
import { decideStage, stageOf, type Decision, type Stage } from '../../steps/stage';
import { isActive } from '../../trackers/settings';
import { viewOnBranch } from '../shared/branch-view';
import { factsOf, findBrokenGround } from '../shared/established';
import {
  needsHuman,
  requireCleanTree,
  runLoop,
  type Tick,
  type TickOutcome,
} from '../shared/runner';
import {
  currentBranch,
  defaultBranchOf,
  enterBranch,
  findClosedHere,
  findUnapproved,
  isOnAnotherSpec,
  readSpec,
  recordApproval,
  switchTo,
} from '../shared/spec-steps';
import { isLoopRun } from '../shared/task-steps';
import { findSkip, hasAdvanced } from './decisions';
import { candidateOf, progressIn } from './facts';
import { runStage } from './stages';
import { logTick, triageItem } from './triage';

export const pilot = (input: Input<'pilot'>, caller: Caller) =>
  runLoop(caller, 'pilot', input, (tick) => runTick(tick, input));

/** One stage of one spec. */
async function runTick(tick: Tick, input: Input<'pilot'>): Promise<TickOutcome> {
  const { session } = tick;
  const interrupted = loadLiveRuns(session.layout).find(
    (run) => isLoopRun(run) && isSamePlace(run.root, session.layout.root),
  );
  // What an interrupted run has changed is its own, and its scope still guards it.
  if (!interrupted) await requireCleanTree(tick);
  const config = loadConfig(session.layout);
  const backlog = input.backlog === true || configOf(config).pilot.autonomy === 'backlog';
  const trackerBacklog =
    backlog && isActive(config) ? await import('./tracker-backlog') : undefined;
  if (!interrupted) await trackerBacklog?.refreshBacklog(tick);
  const project = await readProjectForWork(session);
  const named = input.spec === undefined ? undefined : requireSpec(project, input.spec);
  const resumed = interrupted && project.task(interrupted.task)?.spec;
  const closedHere = await findClosedHere(tick, project);
  const ready = (named ? [named] : project.specs).filter(
    (spec) => (spec.isOpen || closedHere.includes(spec)) && spec.ready,
  );
  if (resumed && !ready.includes(resumed))
    return needsHuman(
      `the run of ${interrupted.task} is using this work tree: mark its spec ready, or cancel the run`,
      { spec: resumed.id },
    );
  const actor = await findActor(session);

  let deferred: TickOutcome | undefined;
  let waiting: TickOutcome | undefined;
  const skipped: string[] = [];
  const logged = async (outcome: TickOutcome) =>
    backlog && !session.dryRun ? logTick(tick, outcome) : outcome;
  for (const spec of resumed ? [resumed] : ready) {
    tick.intend({ spec: spec.id });
    const candidate = candidateOf(spec, actor);
    const view = await viewOnBranch(spec, tick.git);
    const skip =
      findSkip(backlog ? { ...candidate, blockers: [] } : candidate) ??
      (await findUnapproved(tick, spec, view.spec));
    if (skip) {
      tick.say(`Skipping ${spec.id}: ${skip}.`);
      skipped.push(`${spec.id}: ${skip}`);
      continue;
    }
    const triaged =
      backlog && !view.spec.done
        ? await triageItem(tick, spec, candidate, view.spec.tasks.length > 0)
        : undefined;
    // A wait is reported only if nothing else can move, or it would be picked on every tick.
    if (triaged?.verdict === 'BLOCKED') waiting ??= triaged;
    else if (triaged) return logged(triaged);
    else {
      const facts = await factsOf(tick, view.spec, view.tip);
      const { next, why } = await decide(tick, view.spec, facts, view.tip);
      if (next === 'land')
        deferred ??= {
          verdict: 'DEFERRED_TO_LAND',
          fields: { spec: spec.id, stage: 'land', reason: why },
        };
      else if (next === 'human' || next === 'probe')
        return logged(needsHuman(why, { spec: spec.id }));
      else if (session.dryRun)
        return {
          verdict: backlog ? 'TRIAGED' : 'NO_WORK',
          fields: {
            spec: spec.id,
            stage: backlog ? 'triage' : next,
            reason: `${backlog ? 'workable' : 'dry run'}: would run ${next}, since ${why}`,
          },
        };
      else return logged(await advance(tick, view.spec, facts, next, view.elsewhere));
    }
  }
  const asked = named ? undefined : await trackerBacklog?.askTrackerOnly(tick, skipped);
  if (asked) return logged(asked);
  if (waiting && session.dryRun)
    return {
      verdict: 'TRIAGED',
      fields: {
        ...waiting.fields,
        reason: `dep-unsatisfied: ${waiting.fields.reason ?? 'blocked'}`,
      },
    };
  const reason =
    skipped.join('; ') || (named ? `${named.id} is not open and ready` : 'no spec is ready');
  return deferred ?? (waiting ? logged(waiting) : { verdict: 'NO_WORK', fields: { reason } });
}

async function decide(
  tick: Tick,
  spec: Spec,
  facts: Facts,
  tip: string | undefined,
): Promise<Decision> {
  const known = {
    spec,
    progress: progressIn(tick, spec, facts),
    unmerged: unmergedTasks(tick.session.layout, spec.id),
    broken: findBrokenGround(tick, spec, facts, tip),
  };
  const decision = decideStage(known);
  if (decision.next !== 'probe') return decision;
  const prs = await listPrs(tick.tools, requireBranchName(spec.branch));
  return decideStage(known, { prs, tip, needsQa: needsQa(spec, facts) });
}

async function advance(
  tick: Tick,
  planned: Spec,
  foreseen: Facts,
  stage: Stage,
  elsewhere: boolean,
): Promise<TickOutcome> {
  const { id } = planned;
  const fields = { spec: id, stage };
  const strikes = strikesOf(tick.session.layout);
  tick.intend(fields);
  tick.say(`${id}: ${stage}`);
  if (elsewhere || !stage.startsWith('plan')) await enterBranch(tick, planned);
  else await leaveOtherWork(tick, planned);
  await recordApproval(tick, id);
  const begun = await readSpec(tick, id);
  const before = progressIn(tick, begun, await factsOf(tick, begun));
  if (stageOf(before).next !== stageOf(progressIn(tick, planned, foreseen)).next)
    return needsHuman(
      `${id} is at another stage on ${currentBranch(tick) ?? 'this commit'}`,
      fields,
    );

  const said = await runStage(tick, id, stage);
  // The work of an interrupted run waits in the tree while its plan is reviewed again.
  if (stage !== 'plan-review' || !before.tasks.includes('resumable')) await requireCleanTree(tick);
  const spec = await readSpec(tick, id);
  const facts = await factsOf(tick, spec);
  const prs = stage === 'make-pr' ? await listPrs(tick.tools, spec.branch) : [];
  const qaFresh = stage === 'qa' && isQaFresh(spec, facts);
  if (
    hasAdvanced(stage, before, {
      ...progressIn(tick, spec, facts),
      qaFresh,
      prOpen: prs.some(({ state }) => state === 'OPEN'),
    })
  ) {
    await strikes.update(id, () => undefined);
    return { verdict: 'ADVANCED', fields: { ...fields, reason: said }, again: 0 };
  }
  // A spec that had struck out and is ready again has been forgiven.
  const strike = await strikes.update(id, (old) => ({
    count: ((old?.count ?? 0) % MAX_STRIKES) + 1,
    stage,
    reason: said,
    ts: new Date().toISOString(),
  }));
  const isOut = strike?.count === MAX_STRIKES;
  if (isOut) await setReady({ spec: id, ready: false }, tick.session);
  const reason = `strike ${strike?.count ?? 1}/${MAX_STRIKES}: ${said}${isOut ? '; it is no longer ready' : ''}`;
  return { verdict: 'BLOCKED', fields: { ...fields, reason }, again: 0 };
}

/** Planning stays where it is, unless its files would join other work. */
async function leaveOtherWork(tick: Tick, spec: Spec): Promise<void> {
  const [branch, base] = [currentBranch(tick), await defaultBranchOf(tick)];
  if (branch === undefined || branch === base) return;
  const hasOpenPr = () =>
    listPrs(tick.tools, branch).then(
      (prs) => prs.some(({ state }) => state === 'OPEN'),
      (error: unknown) => {
        if (!(error instanceof Refusal || error instanceof UsageError)) throw error;
        tick.say(`Assuming that ${branch} has an open pull request. ${error.message}`);
        return true;
      },
    );
  if (isOnAnotherSpec(tick, spec) || (await hasOpenPr())) await switchTo(tick, base);
}
