import { setTimeout as sleep } from 'node:timers/promises';
import { isRefusal, messageOf } from '../../base/errors';
import { counted, listed } from '../../base/prose';
import { loadFacts } from '../../evidence/established/facts';
import { isSet, type Control } from '../../loop-state/lease';
import type { Input } from '../../operations/contracts';
import { readProjectForWork } from '../../session/readiness';
import { findActor, type Caller } from '../../session/session';
import { awaitsApproval } from '../../specs/approval';
import { requireSpec } from '../../specs/lookup';
import type { Spec } from '../../specs/project';
import { holdsIn } from '../../specs/readiness';
import { wholeText } from '../../store/write';
import { loadFile } from '../../workspace/loose-files';
import { isCompletionPassed, isPlanPassed } from '../../steps/progress';
import { findBrokenGround, requireEstablished } from '../shared/established';
import { requireCleanTree, runLoop, type LoopResult, type Tick } from '../shared/runner';
import { findUnapproved, latestReceipt, recordApproval, reviewsAreOn } from '../shared/spec-steps';
import { isResumable } from '../shared/task-steps';
import { closeSpec, commitClose, findUnfinishedClose } from './closing';
import { exitCodeOf, findCapEnding, isPlanned, pickStep, type Ending } from './decisions';
import { RalphFolder } from './folder';
import { iterate, STOPPED, withReviewer, type Ralph } from './iteration';
import { RALPH_CONFIG, requireRalphSettings } from './settings';

/** A whole run is one tick, with one verdict. */
export const ralph = (input: Input<'ralph'>, caller: Caller): Promise<LoopResult> =>
  runLoop(caller, 'ralph', input, async (outer) => {
    let fields: Readonly<Record<string, string>> = {};
    const { layout, dryRun } = outer.session;
    let folder: RalphFolder | undefined;
    let ending: Ending;
    try {
      const made = (folder = new RalphFolder(layout.root, new Date(), dryRun));
      const tick: Tick = {
        ...outer,
        intend: (intent) =>
          outer.intend((fields = { ...(!dryRun && { run: made.id }), ...intent })),
        mayGoOn: async () => dryRun === true || mayGoOn(outer, made),
      };
      tick.intend({});
      const config = loadFile(layout.root, RALPH_CONFIG);
      const settings = requireRalphSettings(config ? wholeText(config) : '');
      ending = await run({ tick, folder, settings }, input);
    } catch (error) {
      ending = { verdict: 'NEEDS_HUMAN', reason: messageOf(error) };
    }
    folder?.finish(ending);
    const { verdict, reason } = ending;
    return { verdict, fields: { ...fields, reason }, exitCode: exitCodeOf(ending) };
  });

async function run(state: Ralph, input: Input<'ralph'>): Promise<Ending> {
  const { tick, folder, settings } = state;
  const actor = await findActor(tick.session);
  const wanted = input.specs ?? settings.specs;
  const closed: string[] = [];
  const asked = new Set<string>();
  /** By spec, why it is left to a person. */
  const held = new Map<string, string>();
  const { dryRun } = tick.session;
  const unfinished = await findUnfinishedClose(tick);
  if (unfinished) {
    tick.intend({ spec: unfinished, stage: STAGES.close });
    if (dryRun) return would(`commit the close of ${unfinished}`);
    await commitClose(tick, unfinished);
    closed.push(unfinished);
  }
  let needsBranch = settings.branchMode === 'new';
  for (let iteration = 1; await tick.mayGoOn();) {
    const project = await readProjectForWork(tick.session);
    const specs = wanted.length > 0 ? wanted.map((id) => requireSpec(project, id)) : project.specs;
    const unasked = specs.find(
      (spec) => isPlanned(spec) && awaitsApproval(spec) && !asked.has(spec.id),
    );
    if (unasked) {
      asked.add(unasked.id);
      if (await findUnapproved(tick, unasked)) continue;
      if (dryRun) return would(`record the approval of ${unasked.id}, and go on with it`);
      await recordApproval(tick, unasked.id);
      continue;
    }
    const planned = specs.filter(isPlanned);
    const facts = await loadFacts(project, tick.git, planned);
    for (const spec of planned) {
      const broken = findBrokenGround(tick, spec, facts);
      if (broken) held.set(spec.id, broken);
    }
    const step = pickStep(
      specs.filter(({ id }) => !held.has(id)),
      {
        isPlanPassed: (spec) => isPlanPassed(spec, facts),
        isOutdated: (spec) => !isCompletionPassed(spec, facts),
        actor,
        requirePlanReview: settings.requirePlanReview,
        reviewsCompletion: (spec) => reviewsAreOn(withReviewer(state, 'completion'), spec),
        completionReceipt: (spec) => latestReceipt(spec, 'completion_review')?.record,
      },
    );
    if (!step) {
      tick.intend({});
      const parked = holdsIn(specs.filter(isPlanned)).filter(
        ({ kind, ids }) =>
          kind === 'question' || kind === 'approval' || ids.some((id) => project.unlanded.has(id)),
      );
      return {
        verdict: parked.length + held.size > 0 ? 'NEEDS_HUMAN' : 'NO_WORK',
        reason: [
          summaryOf(specs, closed),
          ...parked.map(({ text }) => text),
          ...held.values(),
        ].join('; '),
      };
    }
    const { kind, spec, task } = step;
    const capped =
      kind !== 'close' && findCapEnding(iteration, input.maxIterations ?? settings.maxIterations);
    if (capped) return capped;
    tick.intend({ spec: spec.id, stage: STAGES[kind], ...(task && { task: task.id }) });

    // Unfinished work of an earlier run is in the tree, and belongs to the branch that it began on.
    const resumes = specs.some(({ tasks }) => tasks.some((each) => isResumable(tick, each)));
    if (!resumes) await requireCleanTree(tick);
    if (dryRun)
      return would(
        `${ACTIONS[kind]} ${(task ?? spec).id}${needsBranch && !resumes ? ', on a new branch' : ''}`,
      );
    if (needsBranch && !resumes)
      await tick.tools.git('switch', '--quiet', '--no-track', '--create', `ralph-${folder.id}`);
    needsBranch = false;

    if (kind === 'close') {
      try {
        await requireEstablished(withReviewer(state, 'completion'), spec.id);
      } catch (error) {
        if (!isRefusal(error, 'not-established')) throw error;
        held.set(spec.id, error.message);
        continue;
      }
      await closeSpec(tick, spec.id);
      closed.push(spec.id);
    } else {
      const ending = await iterate(state, { ...step, kind }, iteration++);
      if (ending) return ending;
    }
  }
  return STOPPED;
}

const STAGES = {
  plan: 'plan-review',
  impl: 'work',
  completion: 'completion-review',
  close: 'close',
};

const ACTIONS = {
  plan: 'review the plan of',
  impl: 'work on',
  completion: 'review the completion of',
  close: 'close',
};

const would = (step: string): Ending => ({ verdict: 'NO_WORK', reason: `dry run: would ${step}` });

function summaryOf(specs: readonly Spec[], closed: readonly string[]): string {
  const blocked = specs
    .flatMap(({ done, tasks }) => (done ? [] : tasks))
    .filter((task) => task.progress.status === 'blocked')
    .map(({ id }) => id);
  return [
    closed.length > 0 ? `closed ${listed(closed)}` : 'no planned spec has anything to do',
    ...(blocked.length > 0
      ? [`${counted(blocked.length, 'blocked task')}: ${listed(blocked)}`]
      : []),
  ].join('; ');
}

const POLL_MS = 500;

/** Either kind of stop ends either kind of pause. */
async function mayGoOn(tick: Tick, folder: RalphFolder): Promise<boolean> {
  const { layout, signal } = tick.session;
  const told = (control: Control) => folder.isSet(control) || isSet(layout, control);
  if (told('PAUSE')) tick.say('Paused.');
  while (told('PAUSE') && !told('STOP') && !signal?.aborted) await sleep(POLL_MS);
  return !folder.isSet('STOP') && tick.mayGoOn();
}
