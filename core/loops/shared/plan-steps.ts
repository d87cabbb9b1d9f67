import { isRefusal, Refusal } from '../../base/errors';
import { counted, listed } from '../../base/prose';
import { nextTaskNumber } from '../../dialects/flow/allocation';
import { planNewTask } from '../../dialects/flow/task-plans';
import { openProject } from '../../dialects/open';
import { chooseWorker } from '../../evidence/agents/backend';
import { planDigest } from '../../evidence/review/subject';
import { knowledgeOf } from '../../knowledge/knowledge';
import { renderRouting, route } from '../../knowledge/route';
import { withSpecLens } from '../../lenses/write';
import { review } from '../../operations/evidence/review';
import { checkSpec } from '../../rules/engine/check';
import { change } from '../../session/change';
import { coverageOf } from '../../specs/coverage';
import { NO_HISTORY } from '../../specs/freeze/history';
import { requireSpec } from '../../specs/lookup';
import type { Spec } from '../../specs/project';
import { reviewLock, taskNumberLock } from '../../store/flowctl-locks';
import { wholeText, writesBetween } from '../../store/write';
import { notifyTrackerInLoop } from '../../trackers/sync/notify';
import { SourceFile } from '../../workspace/source-file';
import { readAnswer } from './answers';
import { planPrompt, planSchema, type Proposal } from './prompts';
import type { Tick } from './runner';
import { feedbackOf, latestReceipt, readSpec, requireShipOrNeedsWork } from './spec-steps';

/** The refusals that another proposal may avoid. */
const PLAN_FAULTS = [
  'plan-unfit',
  'satisfies-unknown',
  'satisfies-retired',
  'text-invalid',
  'text-unclosed',
  'section-missing',
  'section-doubled',
] as const;

const MAX_PROPOSALS = 2;
const MAX_REVISIONS = 3;

/** An agent proposes tasks. They are written only if `check` finds no error and every criterion is covered. */
export async function plan(tick: Tick, id: string, objection?: string): Promise<string> {
  let feedback = objection;
  for (let count = 0; count < MAX_PROPOSALS; count++) {
    const spec = await readSpec(tick, id);
    const knowledge = knowledgeOf(spec.project);
    const routing = knowledge.manifest.readable
      ? route(knowledge, spec.body?.text ?? '')
      : undefined;
    const topics =
      routing && !routing.fallback ? renderRouting({ ...routing, next: '' }, true) : undefined;
    const planner = chooseWorker(spec, undefined, tick.options.worker);
    const { text } = await tick.ask('reader', planner, planPrompt(spec, topics, feedback));
    const answer = readAnswer(text, planSchema);
    try {
      if (typeof answer === 'string') throw invalidPlan(answer);
      await withSpecLens(tick.session, id, await writeTasks(tick, id, answer));
      const tasks = counted(answer.tasks.length, 'task');
      await notifyTrackerInLoop(tick, { name: 'plan', id, text: `Planned ${tasks}.` });
      return `planned ${tasks}`;
    } catch (error) {
      if (!isRefusal(error, ...PLAN_FAULTS)) throw error;
      tick.say(error.reason);
      feedback = [objection, error.reason].filter(Boolean).join('\n');
    }
  }
  return `the agent proposed no valid plan${feedback ? `: ${feedback}` : ''}`;
}

const invalidPlan = (reason: string) => new Refusal('plan-unfit', reason, 'Plan again.');

/** In one change, so that a killed tick leaves the whole plan or none. It replaces tasks that nobody has begun. */
export const writeTasks = ({ session }: Tick, id: string, { tasks }: Proposal, keep = false) =>
  change(session, async (project, now) => {
    const spec = requireSpec(project, id);
    const replaced = keep ? [] : spec.tasks;
    if (replaced.some((task) => task.progress.status !== 'todo'))
      throw new Refusal(
        'plan-begun',
        `The plan of ${id} needs changes, but some of its tasks have already started.`,
        'Edit the tasks by hand.',
      );
    const saved = new Map(project.snapshot.saved);
    const old = replaced.flatMap(({ body, sidecar }) => [body ?? [], sidecar ?? []].flat());
    for (const { path } of old) saved.delete(path);
    let next = await nextTaskNumber(session.layout, session.git, id);
    const numbers = tasks.map((_, index) => replaced[index]?.number ?? next++);
    const withSaved = () => openProject(project.snapshot.withSaved(new Map(saved)));
    for (const [
      index,
      { title, description, acceptance, satisfies, touches, after },
    ] of tasks.entries()) {
      if (after.some((place) => place > index))
        throw invalidPlan(`Task ${index + 1} depends on a task that is not listed before it.`);
      const draft = {
        title,
        satisfies,
        deps: after.map((place) => `${id}.${numbers[place - 1] ?? 0}`),
        description: `${description}\n\n**Touches:** [${touches.join(', ')}]`,
        acceptance: acceptance.map((step) => `- [ ] ${step.replace(/\s+/g, ' ')}`).join('\n'),
      };
      const entry = withSaved().entry(id) ?? spec;
      for (const { path, after: text } of planNewTask(entry, numbers[index] ?? 0, draft, now)
        .writes)
        saved.set(path, SourceFile.of(path, text ?? ''));
    }
    const planned = withSaved();
    if (!keep) requireValidPlan(requireSpec(planned, id));
    const removals = old
      .filter(({ path }) => !saved.has(path))
      .map((file) => ({ path: file.path, before: wholeText(file), after: null }));
    return {
      writes: [...writesBetween(project.snapshot, planned.snapshot), ...removals],
      locks: [taskNumberLock(id), reviewLock(id)],
      result: { message: `Wrote the tasks of ${id}.` },
    };
  });

/** Refuses a spec whose own files have an error, and returns the errors in its tasks. */
export function requireValidSpec(spec: Spec) {
  const errors = checkSpec(spec.project, spec.id, NO_HISTORY).filter(
    ({ severity }) => severity === 'error',
  );
  const own = errors.find(({ file }) => file === spec.body || file === spec.sidecar);
  if (own)
    throw new Refusal('spec-invalid', `${own.file.path}: ${own.message}`, 'Run "specrill check".');
  return errors;
}

function requireValidPlan(spec: Spec): void {
  const errors = requireValidSpec(spec);
  const uncovered = coverageOf(spec).filter(({ state }) => state === 'unplanned');
  if (uncovered.length > 0)
    throw invalidPlan(
      `No task satisfies ${listed(
        uncovered.map(({ criterion }) => criterion.id),
        20,
      )}.`,
    );
  if (errors[0]) throw invalidPlan(errors[0].message);
}

/** Review, and revise while the reviewer wants work. */
export async function reviewPlan(tick: Tick, id: string): Promise<string> {
  for (let revisions = 0; ; revisions++) {
    const spec = await readSpec(tick, id);
    const last = latestReceipt(spec, 'plan_review');
    // A verdict on this very plan stands: asking again would only be fishing for another.
    const reusable =
      last?.record.plan_sha256 === planDigest(spec) && last.record.verdict !== 'SHIP'
        ? last.record
        : undefined;
    const { verdict } =
      reusable ?? (await review({ kind: 'plan', id, backend: tick.options.review }, tick.session));
    requireShipOrNeedsWork(id, verdict);
    if (verdict === 'SHIP') return 'its plan review says SHIP';
    // With no plan of tasks to revise, only a person can change what was reviewed.
    if (spec.skipsPlan) return 'its plan review says NEEDS_WORK';
    if (revisions === MAX_REVISIONS || (reusable && revisions > 0))
      return 'its plan review still says NEEDS_WORK';
    await plan(tick, id, feedbackOf(latestReceipt(await readSpec(tick, id), 'plan_review')));
  }
}
