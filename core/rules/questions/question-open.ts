import { quote } from '../../base/prose';
import { answerQuestion } from '../../specs/questions/question-edits';
import { ANSWER_IN_PLACE } from '../../specs/questions/waiting';
import { freshId } from './question-fixes';
import type { Rule } from '../engine/rule';

export const questionOpen: Rule = {
  id: 'question-open',
  severity: 'info',
  summary: 'An open question parks the spec.',
  needs: 'nothing',
  *check({ spec, body }) {
    if (!body) return;
    for (const question of spec.questions) {
      const { anchor, status, text, answer } = question;
      if (status !== 'open' || question.isUnread) continue;
      if (!spec.supports('records')) {
        const message = `This question is open${text ? `: ${quote(text)}` : '.'} ${ANSWER_IN_PLACE}`;
        yield { file: body, span: anchor, message };
        continue;
      }
      yield {
        file: body,
        span: anchor,
        message: `This question parks the spec${text ? `: ${quote(text)}` : '.'} Write the answer beneath it and set status=answered.`,
        fixes() {
          const edits = answerQuestion(
            body,
            question,
            anchor.id ?? freshId(spec, anchor),
            answer === '' ? '' : undefined,
          );
          return [
            {
              title: answer === '' ? 'Answer it' : 'Mark it answered',
              safe: false,
              changes: [body.edit(edits)],
            },
          ];
        },
      };
    }
  },
};
