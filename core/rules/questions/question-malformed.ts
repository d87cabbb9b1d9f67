import { questionsOf } from '../../specs/questions/questions';
import { freshId, removeMarker, rewriteMarker } from './question-fixes';
import type { Rule } from '../engine/rule';

export const questionMalformed: Rule = {
  id: 'question-malformed',
  severity: 'error',
  summary: 'A question anchor has a bad id, status or delimiter.',
  *check({ spec, body }) {
    if (!body) return;
    for (const marker of questionsOf(body).markers) {
      if (!marker.problem) continue;
      const isQuestion = marker.kind === 'question';
      // An answer cannot be given a new id: it would answer nothing.
      const id = () => marker.id ?? (isQuestion ? freshId(spec, marker) : undefined);
      yield {
        file: body,
        span: marker,
        message: `This ${isQuestion ? 'anchor' : 'answer marker'} ${marker.problem}. ${isQuestion ? 'Repair it; until then the question counts as open.' : 'Repair or remove it.'}`,
        fixes: () => [
          ...[id()].flatMap((each) =>
            each
              ? [
                  {
                    title: 'Repair it',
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
