import { Refusal } from '../../base/errors';
import { excerpt } from '../../base/prose';
import { planReset } from '../../dialects/flow/reset-plans';
import { chooseWorker } from '../../evidence/agents/backend';
import { freshnessOf, loadEvidenceFacts } from '../../evidence/freshness';
import { isSamePlace } from '../../host/files';
import { review } from '../../operations/evidence/review';
import { open } from '../../operations/runs/runs';
import { done } from '../../operations/specs/tasks';
import { readRun, type RunContext } from '../../runs/change-run';
import { documentsOf } from '../../runs/documents';
import { endRun } from '../../runs/end-run';
import { findLiveRun, type Run } from '../../runs/record';
import { reportOf } from '../../runs/report';
import { change } from '../../session/change';
import { findActor, readProject } from '../../session/session';
import { requireTask } from '../../specs/lookup';
import type { Task } from '../../specs/project';
import { loadAnchor } from '../../steps/anchor';
import { taskLock } from '../../store/flowctl-locks';
import { SETTINGS_FILE } from '../../workspace/layout';
import { blockTask, reasonOf } from './blocked-task';
import { requireNoDenial, type Reply } from './denial';
import { commitWork, findGateFailure, untried } from './gated-commit';
import { workPrompt } from './prompts';
import type { Tick } from './runner';
import {
  commitRecords,
  feedbackOf,
  latestReceipt,
  readSpec,
  requireShipOrNeedsWork,
  reviewsAreOn,
} from './spec-steps';
import { readWorkReport, type WorkReport } from './work-report';

const LOOP_REQUEST = 'A loop carries out this task.';

/** A loop resumes only its own runs. Any other holds a person's work. */
export const isLoopRun = (run: Run | undefined): run is Run => run?.intent.request === LOOP_REQUEST;

export interface TaskResult {
  readonly status: 'done' | 'blocked' | 'unchanged' | 'failing';
  readonly reason: string;
}

type Turn = WorkReport & Pick<Reply, 'denial'>;

/** How often a worker may fail the gates in one tick. Reviews have their own cap. */
const MAX_FAILURES = 3;

/**
 * One task, in a guarded run on the current branch: a fresh worker, the gates, a commit and a review,
 * until that says SHIP. Each step is chosen from the run's record, so a killed one is taken up where it was.
 */
export async function workTask(tick: Tick, id: string): Promise<TaskResult> {
  const { session } = tick;
  const task = requireTask(await readProject(session), id);
  const gates = Object.values(task.spec.project.settings.gates);
  if (gates.length === 0)
    throw new Refusal(
      'gate-unset',
      'No gate is configured, so the work cannot be checked.',
      `Add one to ${SETTINGS_FILE}, such as "gates": {"test": "npm test"}.`,
    );
  chooseWorker(task.spec, task, tick.options.worker);
  const live = findLiveRun(session.layout, id);
  if (live && !isLoopRun(live))
    throw new Refusal(
      'run-live',
      `${id} has a run that a person opened.`,
      'Finish or cancel it first.',
    );
  if (!live) await commitRecords(tick, task.spec.id, `plan ${task.spec.id}`);
  const paths = documentsOf(task).paths.length > 0 ? undefined : ['**'];
  await open(
    {
      task: id,
      request: LOOP_REQUEST,
      profile: 'light',
      paths,
      maxCommands: 20,
      allowFullSuite: true,
    },
    session,
  );
  try {
    return await attempt(tick, id, gates);
  } finally {
    await releaseIfUntouched(tick, id);
  }
}

async function attempt(tick: Tick, id: string, gates: readonly string[]): Promise<TaskResult> {
  const { session } = tick;
  const read = async () => requireAgentMayGoOn(await readRun(await readProject(session), id));
  let summary: string | undefined;
  let feedback: string | undefined;
  let turn: Turn = { denial: undefined };
  for (let failures = 0; failures < MAX_FAILURES;) {
    let current = await read();
    if (current.task.progress.status === 'blocked')
      return blockTask(tick, id, reasonOf(current.task), current.facts.observed.paths);
    const { code, paths } = current.facts.observed;
    if (feedback !== undefined || paths.length === 0 || untried(gates, current).length > 0) {
      const answer = await askWorker(tick, current, gates, feedback);
      summary ??= answer.summary;
      turn = answer;
      if (answer.blocked && answer.denial) {
        // Our own hook's denial has opened a request, which says more, so `read` refuses first.
        const { task } = await read();
        if (task.progress.status === 'blocked') await blockTask(tick, id, answer.blocked, paths);
        requireNoDenial(turn, `It could not go on with ${id}: ${excerpt(answer.blocked, 200)}`);
      }
      if (answer.blocked) return blockTask(tick, id, answer.blocked, paths);
      current = await read();
      const now = current.facts.observed;
      if (now.paths.length === 0 || (feedback !== undefined && now.code === code)) {
        requireNoDenial(turn, `It changed nothing for ${id}`);
        return { status: 'unchanged', reason: `the worker changed nothing for ${id}` };
      }
      feedback = await findGateFailure(tick, id, untried(gates, current));
      if (feedback !== undefined) {
        failures++;
        continue;
      }
    }
    feedback = await commitWork(tick, gates, read);
    if (feedback !== undefined) {
      failures++;
      continue;
    }
    const { run, task } = await read();
    feedback = reviewsAreOn(tick, task.spec, task)
      ? await findReviewFeedback(tick, task.spec.id, id, run.repositories[0]?.base)
      : undefined;
    if (feedback !== undefined) continue;
    tick.say((await done({ task: id, summary }, session)).message);
    await commitRecords(tick, task.spec.id, `finish ${id}`);
    return { status: 'done', reason: `${id} is done` };
  }
  requireNoDenial(turn, `The gates of ${id} failed ${MAX_FAILURES} times`);
  return { status: 'failing', reason: `the gates of ${id} failed ${MAX_FAILURES} times` };
}

function requireAgentMayGoOn(current: RunContext): RunContext {
  const { stage, next } = reportOf(current.run, current.facts);
  if (next && (next.who === 'person' || /^(?:REQUIREMENTS|DESIGN|TASKS)$/.test(stage)))
    throw new Refusal(
      'run-blocked',
      `${current.task.id}: ${next.why.replace(/(?<![.?])$/, '.')}`,
      `See "specrill run status ${current.task.id}".`,
    );
  return current;
}

async function askWorker(
  tick: Tick,
  { task }: RunContext,
  gates: readonly string[],
  feedback: string | undefined,
): Promise<Turn> {
  const { session } = tick;
  const { spec, id } = task;
  const prompt = workPrompt(id, (await loadAnchor(session, id)).markdown, gates, feedback);
  const { text, denial } = await tick.ask(
    'worker',
    chooseWorker(spec, task, tick.options.worker),
    prompt,
    session,
    id,
  );
  const after = requireTask(await readProject(session), id);
  if (after.progress.status === 'blocked') return { blocked: reasonOf(after), denial };
  if (!findLiveRun(session.layout, id))
    throw new Refusal(
      'records-changed',
      `The run of ${id} was ended while an agent worked on it.`,
      'Check its changes with "git status", then finish or block the task.',
    );
  const answer = readWorkReport(text);
  if (typeof answer !== 'string') return { ...answer, denial };
  // The gates judge the work, so it can do without the worker's report.
  tick.say(`Ignoring the worker's report, which is not valid: ${answer}`);
  return { denial };
}

/** A receipt for this very commit is used again, as after a kill. */
async function findReviewFeedback(
  tick: Tick,
  specId: string,
  id: string,
  base: string | undefined,
): Promise<string | undefined> {
  const spec = await readSpec(tick, specId);
  const earlier = latestReceipt(spec, 'impl_review', id);
  const isCurrent =
    earlier &&
    freshnessOf(spec.project, earlier, await loadEvidenceFacts(spec.project, tick.git)).current;
  const { verdict } = isCurrent
    ? earlier.record
    : await review({ kind: 'impl', id, base, backend: tick.options.review }, tick.session);
  tick.say(`${verdict} for ${id}.`);
  requireShipOrNeedsWork(id, verdict);
  return verdict === 'SHIP'
    ? undefined
    : feedbackOf(latestReceipt(await readSpec(tick, specId), 'impl_review', id));
}

/** A run that holds no work would only keep other specs out of the work tree. */
async function releaseIfUntouched({ session }: Tick, id: string): Promise<void> {
  if (!findLiveRun(session.layout, id)) return;
  const { run, facts } = await readRun(await readProject(session), id);
  const { paths, uncommitted } = facts.observed;
  if (paths.length + uncommitted.length > 0 || run.blocker) return;
  await endRun(session, id, 'Nothing was changed.');
  const actor = await findActor(session);
  await change(session, (project, now) => ({
    writes: planReset(requireTask(project, id), { now, actor }),
    locks: [taskLock(session.layout, id)],
    result: {},
  }));
}

export function isResumable({ session: { layout } }: Tick, task: Task): boolean {
  const run = findLiveRun(layout, task.id);
  return isLoopRun(run) && isSamePlace(run.root, layout.root);
}
