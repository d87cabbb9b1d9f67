import { Refusal } from '../../base/errors';
import { counted } from '../../base/prose';
import { chooseWorker } from '../../evidence/agents/backend';
import { ACTIONS } from '../../loop-state/pilot-log';
import { append } from '../../operations/runs/loops';
import { askWithId } from '../../operations/specs/questions';
import type { Spec } from '../../specs/project';
import { waitingIn } from '../../specs/questions/waiting';
import { specBlockers } from '../../specs/readiness';
import { MEMORY } from '../../workspace/layout';
import { loadFolder } from '../../workspace/loose-files';
import { readAnswer } from '../shared/answers';
import { triagePrompt, triageSchema } from '../shared/prompts';
import { needsHuman, type TickOutcome, type Tick } from '../shared/runner';
import { triageQuestionId, triage, type Triaged } from './backlog';
import type { Candidate } from './decisions';

/** Nothing if the spec is workable. It only ever adds questions: no spec, no `ready` and no merge. */
export async function triageItem(
  tick: Tick,
  spec: Spec,
  candidate: Candidate,
  isPlanned: boolean,
): Promise<TickOutcome | undefined> {
  const { project, id } = spec;
  const backlog = {
    blockersOf: (other: string) => [project.spec(other) ?? []].flat().flatMap(specBlockers),
    isParked: (other: string) => [project.spec(other) ?? []].flat().flatMap(waitingIn).length > 0,
  };
  const criteria = spec.criteria.all.filter(({ retired }) => !retired).length;
  const plain = triage({ ...candidate, criteria }, backlog);
  const judged =
    plain.class === 'workable' && !tick.session.dryRun
      ? await askTriage(tick, spec, isPlanned)
      : undefined;
  const { class: name, why, questions } = judged ?? plain;
  const fields = { spec: id, stage: 'triage' };
  const fresh = questions.filter(
    (question) =>
      !spec.questions.some(({ anchor }) => anchor.id === triageQuestionId(id, question)),
  );
  if (name === 'workable' || (judged && fresh.length === 0)) return undefined;
  if (name === 'dep-unsatisfied' && fresh.length === 0)
    return { verdict: 'BLOCKED', fields: { ...fields, reason: why } };
  if (tick.session.dryRun)
    return { verdict: 'TRIAGED', fields: { ...fields, reason: `${name}: ${why}` } };
  if (fresh.length === 0) return needsHuman(`its question is answered, but still ${why}`, fields);
  for (const question of fresh)
    tick.say(
      (
        await askWithId(
          id,
          question.text.replace(/\s+/g, ' '),
          triageQuestionId(id, question),
          tick.session,
        )
      ).message,
    );
  return {
    verdict: 'ASKED',
    fields: { spec: id, stage: 'ask', reason: `${counted(fresh.length, 'question')}: ${name}` },
    again: 0,
  };
}

/** A plan shows that the spec was clear enough. Then only the kinds of work that need consent are asked about, until work begins. */
async function askTriage(tick: Tick, spec: Spec, isPlanned: boolean): Promise<Triaged | undefined> {
  const { config, root } = spec.project;
  const needConsent = config.pilot.gateClasses;
  const declined = loadFolder(root, `${MEMORY}/declined`, /\.md$/).map(({ text }) =>
    text.slice(0, 2000),
  );
  const begun =
    spec.tasks.some((task) => task.progress.status !== 'todo') ||
    (isPlanned && spec.tasks.length === 0);
  if (begun || (isPlanned && needConsent.length + declined.length === 0)) return undefined;
  tick.intend({ spec: spec.id, stage: 'triage' });
  const backend = chooseWorker(spec, undefined, tick.options.worker);
  const reply = await tick.ask('reader', backend, triagePrompt(spec, needConsent, declined));
  const answer = readAnswer(reply.text, triageSchema);
  if (typeof answer === 'string' || (answer.class !== 'workable' && answer.questions.length === 0))
    throw new Refusal(
      'answer-invalid',
      `The agent's triage is not valid: ${typeof answer === 'string' ? answer : 'it rejects the spec but asks no question'}.`,
      'Read its answer in the log of this step.',
    );
  const reason = answer.class === 'ready-but-thin' ? 'thin' : answer.class;
  return {
    class: answer.class,
    why: 'the agent says so',
    questions: answer.questions.map((question) => ({ ...question, reason })),
  };
}

export async function logTick({ session }: Tick, outcome: TickOutcome): Promise<TickOutcome> {
  const { spec: id, stage } = outcome.fields;
  const action = ACTIONS.find((name) => name === outcome.verdict.toLowerCase().replace('_', '-'));
  if (id && action) await append({ id, action, stage }, session);
  return outcome;
}
