import { groupBy } from '../../base/collections';
import type { Spec } from '../project';
import type { Question } from './questions';

/** A question that waits for a person. */
export interface InboxItem {
  readonly kind: 'question';
  readonly spec: Spec;
  readonly question: Question;
  /** The anchor's id, or `line-12` for an anchor that has no id of its own. */
  readonly id: string;
}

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
