import { groupBy } from '../../base/collections';
import type { Spec } from '../project';
import { ownedQuestionsOf, type OwnedQuestion } from './owners';
import { questionId, type Question } from './questions';

/** A question that waits for a person. */
export interface InboxItem {
  readonly kind: 'question';
  readonly spec: Spec;
  readonly question: Question;
  /** The anchor's id, or `line-12` for an anchor that has no id of its own. */
  readonly id: string;
}

/** For a format that keeps no record of answers. */
export const ANSWER_IN_PLACE = 'Replace the marker with the answer.';

export function waitingIn(spec: Spec): InboxItem[] {
  if (spec.done || !spec.body?.isReadable) return [];
  const { body, questions } = spec;
  const byId = groupBy(questions, ({ anchor }) => anchor.id);
  return questions
    .filter(({ status }) => status === 'open')
    .map((question) => {
      const { id, start } = question.anchor;
      const isOwn = id !== undefined && byId.get(id)?.length === 1;
      return {
        kind: 'question',
        spec,
        question,
        id: isOwn ? id : `line-${body.lines.positionAt(start).line + 1}`,
      };
    });
}

/** Its id comes from its words, so answering another question does not change it. */
export function ownedIn(spec: Spec): (OwnedQuestion & { readonly id: string })[] {
  const questions = spec.done || !spec.supports('records') ? [] : ownedQuestionsOf(spec.body);
  return [...groupBy(questions, ({ text, owner }) => `${owner} ${text}`)].flatMap(
    ([words, alike]) =>
      alike.map((question, index) => ({
        ...question,
        id: questionId(spec.id, 'owner', String(index), words),
      })),
  );
}
