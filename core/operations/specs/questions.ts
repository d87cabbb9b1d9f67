import { planAnswer, planQuestion } from '../../dialects/flow/question-plans';
import {
  blocksOf,
  conflictsOf,
  inboxOf,
  requestsOf,
  stallsOf,
  syncConflictsOf,
  undoneOf,
  unreadableOf,
} from '../../inbox/inbox';
import { change } from '../../session/change';
import { openSession, readProject, type Caller } from '../../session/session';
import { requireSpec } from '../../specs/lookup';
import { ANSWER_IN_PLACE } from '../../specs/questions/waiting';
import { withEvent } from '../../trackers/sync/notify';
import type { Input } from '../contracts';

export async function inbox(input: Input<'inbox'>, caller: Caller) {
  const project = await readProject(openSession(caller));
  const questions = inboxOf(project).map(({ id, spec, text, owner, parks, span }) => ({
    kind: 'question' as const,
    id,
    spec: spec.id,
    text,
    owner: owner ?? null,
    parks,
    ...(spec.body &&
      !spec.supports('records') && {
        file: spec.body.path,
        line: spec.body.lines.positionAt(span.start).line + 1,
        next: ANSWER_IN_PLACE,
      }),
  }));
  const role = input.owner?.trim().toLowerCase();
  const items =
    role !== undefined
      ? questions.filter(({ owner }) => owner === role)
      : [
          ...requestsOf(project),
          ...conflictsOf(project),
          ...syncConflictsOf(project),
          ...unreadableOf(project),
          ...questions,
          ...blocksOf(project),
          ...undoneOf(project),
          ...stallsOf(project),
        ];
  return { items, count: items.length };
}

export const ask = ({ spec, text }: Input<'question.ask'>, caller: Caller) =>
  askWithId(spec, text, undefined, caller);

export async function askWithId(
  typed: string,
  asked: string,
  stable: string | undefined,
  caller: Caller,
) {
  const session = openSession(caller);
  const result = await change(session, (project) =>
    planQuestion(requireSpec(project, typed), asked, stable),
  );
  return withEvent(session, { name: 'question', id: result.spec }, result);
}

export async function answer(input: Input<'question.answer'>, caller: Caller) {
  const session = openSession(caller);
  const result = await change(session, (project) =>
    planAnswer(requireSpec(project, input.spec), input),
  );
  return withEvent(session, { name: 'interview', id: result.spec }, result);
}
