import { questionsOf } from '../../specs/questions/questions';
import type { Rule } from '../engine/rule';
import { freshId, removeMarker, rewriteMarker } from './question-fixes';

export const questionMalformed: Rule = {
  id: 'question-malformed',
  severity: 'error',
  summary: 'A question anchor has a bad name, id, status or delimiter.',
  *check({ spec, body }) {
    if (!body) return;
    const { markers, questions } = questionsOf(body);
    const [first] = questions;
    if (first?.isUnread)
      yield {
        file: body,
        span: first.anchor,
        message: `${first.text} Until then the spec stays parked.`,
      };
    for (const marker of markers) {
      if (!marker.problem) continue;
      const isQuestion = marker.kind === 'question';
      // An answer cannot be given a new id: it would answer nothing.
      const id = () => marker.id ?? (isQuestion ? freshId(spec, marker) : undefined);
      yield {
        file: body,
        span: marker,
        message: `This ${isQuestion ? 'anchor' : 'answer marker'} ${marker.problem}. ${isQuestion ? 'Fix it; until then the question counts as open.' : 'Fix or remove it.'}`,
        fixes: () => [
          ...[id()].flatMap((each) =>
            each
              ? [
                  {
                    title: 'Fix it',
                    safe: true,
                    changes: [body.edit([rewriteMarker(marker, each, marker.intended)])],
                  },
                ]
              : [],
          ),
          removeMarker(body, marker),
        ],
      };
    }
  },
};
