import type { Marker } from '../../specs/questions/markers';
import { questionsOf } from '../../specs/questions/questions';
import type { Rule } from '../engine/rule';
import { freshId, removeMarker, rewriteMarker } from './question-fixes';

export const questionUnanswered: Rule = {
  id: 'question-unanswered',
  severity: 'warning',
  summary: 'A question is marked answered and has no answer, or an answer marker has no question.',
  *check({ spec, body }) {
    if (!body) return;
    const { questions, markers } = questionsOf(body);
    const answers = markers.filter(
      (marker): marker is Marker & { id: string } =>
        marker.kind === 'answer' && !marker.problem && marker.id !== undefined,
    );
    const asked = new Set(questions.map(({ anchor }) => anchor.id));
    const replied = new Set<string | undefined>(answers.map(({ id }) => id));

    for (const { anchor, status, text, answer } of questions) {
      // Words after the question mark may be the answer, and so may a marked reply elsewhere.
      if (
        status !== 'answered' ||
        answer !== '' ||
        /[?？][^?？]*[\p{L}\p{N}][^?？]*$/u.test(text.slice(-500)) ||
        replied.has(anchor.id)
      )
        continue;
      yield {
        file: body,
        span: anchor,
        message:
          'This question is marked answered, and no answer stands beneath it. Write the answer, or reopen it.',
        fixes: () => [
          {
            title: 'Reopen the question',
            safe: true,
            changes: [
              body.edit([rewriteMarker(anchor, anchor.id ?? freshId(spec, anchor), 'open')]),
            ],
          },
        ],
      };
    }
    for (const marker of answers) {
      if (asked.has(marker.id)) continue;
      yield {
        file: body,
        span: marker,
        message: `No question in this spec has the id ${marker.id}. Correct the id, or remove the marker.`,
        fixes: () => [removeMarker(body, marker)],
      };
    }
  },
};
