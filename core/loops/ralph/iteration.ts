import { messageOf } from '../../base/errors';
import { AgentFailure } from '../../evidence/agents/ask';
import { chooseReviewer } from '../../evidence/agents/backend';
import { findReceipt } from '../../evidence/receipts';
import { requireReviewed, type ReviewKind } from '../../evidence/review/subject';
import { block, reset } from '../../operations/specs/tasks';
import { endRun } from '../../runs/end-run';
import { findLiveRun } from '../../runs/record';
import { readProject, type Session } from '../../session/session';
import { releaseBlocked } from '../shared/blocked-task';
import { reviewCompletion } from '../shared/completion-review';
import { requireNoDenial } from '../shared/denial';
import { reviewPlan } from '../shared/plan-steps';
import type { Tick } from '../shared/runner';
import { commitRecords, reviewsAreOn } from '../shared/spec-steps';
import { workTask } from '../shared/task-steps';
import {
  findInterruption,
  judgeTask,
  passes,
  type Ending,
  type Interruption,
  type Step,
} from './decisions';
import type { RalphFolder } from './folder';
import type { RalphSettings } from './settings';

export interface Ralph {
  readonly tick: Tick;
  readonly folder: RalphFolder;
  readonly settings: RalphSettings;
}

type AgentStep = Step & { readonly kind: ReviewKind };

export const STOPPED: Ending = { verdict: 'STOPPED', reason: 'a stop was requested' };

/** Carries out one step and judges it from the files. Returns an ending if the run cannot go on. */
export async function iterate(
  state: Ralph,
  step: AgentStep,
  iteration: number,
): Promise<Ending | undefined> {
  const { folder, settings } = state;
  const { kind, spec, task } = step;
  const { id } = task ?? spec;
  const tick = tickFor(state, step, iteration);
  const status = { plan: 'plan', impl: 'work', completion: 'completion_review' }[kind];
  // Every key is written, so that none keeps its value from the iteration before.
  const blank = { verdict: '', receipt: '', task_status: '' };
  folder.record({
    iteration,
    status,
    spec: spec.id,
    task: task?.id,
    reason: step.reason,
    ...blank,
  });
  tick.say(`Iteration ${iteration}: ${status} ${id}`);

  let interruption: Interruption | undefined;
  const said = await act(tick, step).catch(
    (error: unknown) => (interruption = interruptionOf(error, tick)).reason,
  );
  tick.say(said);

  const project = await readProject(tick.session);
  const reviewed = requireReviewed(project, kind, id);
  const receipt = findReceipt(project, project.snapshot.file(reviewed.receiptPath));
  const shipped = passes(receipt?.record, kind, id);
  if (receipt && shipped) folder.keepReceipt(kind, receipt, iteration);
  folder.record({ verdict: receipt?.record.verdict, receipt: Number(shipped) });

  if (reviewed.task) {
    const before = reviewed.task.progress.status;
    const judged = judgeTask({
      status: before,
      shipped: shipped || !reviewsAreOn(tick, spec, task),
      interruption: interruption?.verdict,
      attempts: folder.attemptsAt(id),
      maxAttempts: settings.maxAttempts,
    });
    folder.setAttempts(id, judged.attempts);
    if (judged.reset) {
      await reset({ task: id }, tick.session);
      tick.say(`${id} was marked done without a SHIP review, so it was reset to todo.`);
    }
    if (judged.block) await giveUp(tick, id, `Ralph used all ${judged.attempts} attempts: ${said}`);
    folder.record({ task_status: judged.block ? 'blocked' : judged.reset ? 'todo' : before });
  }
  if (isEnding(interruption)) return interruption;
  // A commit would move HEAD from under a run that goes on.
  if (!task || !findLiveRun(tick.session.layout, id))
    await commitRecords(tick, spec.id, `record ${id}`);
  return undefined;
}

const isEnding = (interruption: Interruption | undefined): interruption is Ending =>
  interruption !== undefined &&
  interruption.verdict !== 'RETRY' &&
  interruption.verdict !== 'TIMEOUT';

async function act(tick: Tick, { kind, spec, task }: AgentStep): Promise<string> {
  if (task) return (await workTask(tick, task.id)).reason;
  if (kind === 'plan') return `${spec.id}: ${await reviewPlan(tick, spec.id)}`;
  const outcome = (await reviewCompletion(tick, spec)) ? 'says SHIP' : 'adds a task';
  return `${spec.id}: its completion review ${outcome}`;
}

async function giveUp({ session, say }: Tick, id: string, reason: string): Promise<void> {
  if (findLiveRun(session.layout, id)) await endRun(session, id, reason);
  say((await block({ task: id, reason }, session)).message);
  await releaseBlocked(session, id);
}

/** Leaves a stage from inside, between two agents. */
class Interrupted extends Error {
  constructor(readonly interruption: Interruption) {
    super(interruption.reason);
  }
}

function interruptionOf(error: unknown, { session }: Tick): Interruption {
  if (error instanceof Interrupted) return error.interruption;
  if (session.signal?.aborted) return STOPPED;
  const isLate = error instanceof AgentFailure && error.kind === 'timeout';
  return { verdict: isLate ? 'TIMEOUT' : 'NEEDS_HUMAN', reason: messageOf(error) };
}

/** The flag, else the setting for this kind of review. With neither, the project's reviewer applies. */
export const withReviewer = ({ tick, settings }: Ralph, kind: ReviewKind): Tick => ({
  ...tick,
  options: { ...tick.options, review: tick.options.review ?? settings.reviewers[kind] },
});

/** The tick with this iteration's reviewer, environment and log. */
function tickFor(state: Ralph, { kind, spec, task }: AgentStep, iteration: number): Tick {
  const { folder, settings } = state;
  const tick = withReviewer(state, kind);
  const { env, output, supervise } = tick.session;
  const log = folder.openLog(iteration);
  const say = (text: string) => {
    log.line(text);
    tick.say(text);
  };
  const requireNoStop = async () => {
    if (!(await tick.mayGoOn())) throw new Interrupted(STOPPED);
  };
  const session: Session = {
    ...tick.session,
    supervise: supervise && ((within, ask) => requireNoStop().then(() => supervise(within, ask))),
    progress: say,
    output(text: string) {
      log.output(text);
      output?.(text);
    },
    env: {
      ...env,
      ...(settings.workerTimeout && { WORKER_TIMEOUT: String(settings.workerTimeout) }),
      FLOW_REVIEW_BACKEND:
        kind !== 'impl' || reviewsAreOn(tick, spec, task)
          ? chooseReviewer({ spec, task, flag: tick.options.review, env }).written
          : 'none',
      REVIEW_RECEIPT_PATH: folder.receiptPath(kind, (task ?? spec).id),
      RALPH_ITERATION: String(iteration),
    },
  };
  return {
    ...tick,
    session,
    say,
    async ask(role, backend, prompt, within = session, id) {
      await requireNoStop();
      try {
        const answer = await tick.ask(role, backend, prompt, within, id);
        log.output(`${answer.text}\n`);
        const interruption = findInterruption(answer.text);
        // A worker that gives up after a denial has not used an attempt.
        if (interruption) requireNoDenial(answer, 'The worker gave up');
        if (interruption) throw new Interrupted(interruption);
        return answer;
      } finally {
        folder.restoreReceipts();
      }
    },
  };
}
