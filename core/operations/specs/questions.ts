import { planAnswer, planQuestion } from '../../dialects/flow/question-plans';
import { loadInbox } from '../../inbox/load-inbox';
import { change } from '../../session/change';
import { openSession, type Caller } from '../../session/session';
import { requireSpec } from '../../specs/lookup';
import { ANSWER_IN_PLACE } from '../../specs/questions/waiting';
import { withEvent } from '../../trackers/sync/notify';
import type { Input } from '../contracts';

export async function inbox(input: Input<'inbox'>, caller: Caller) {
  const { project, waiting } = await loadInbox(openSession(caller));
  const all = waiting.map((item) => {
    if (item.kind !== 'question') return item;
    const { kind, id, text, owner, parks, span } = item;
    const spec = project.spec(item.spec);
    return {
      ...{ kind, id, spec: item.spec, text, owner: owner ?? null, parks },
      ...(spec?.body &&
        !spec.supports('records') && {
          file: spec.body.path,
          line: spec.body.lines.positionAt(span.start).line + 1,
          next: ANSWER_IN_PLACE,
        }),
    };
  });
  const role = input.owner?.trim().toLowerCase();
  const items = all.filter(
    (item) => role === undefined || ('owner' in item && item.owner === role),
  );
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
