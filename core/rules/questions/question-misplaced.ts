import { slice } from '../../base/text';
import type { Spec } from '../../specs/project';
import { addToQuestions } from '../../specs/questions/question-edits';
import type { Question } from '../../specs/questions/questions';
import type { SourceFile } from '../../workspace/source-file';
import { removal } from './question-fixes';
import type { Fix, Rule } from '../engine/rule';

export const questionMisplaced: Rule = {
  id: 'question-misplaced',
  severity: 'warning',
  summary: 'A question anchor stands outside Open Questions.',
  *check({ spec, body }) {
    if (!body) return;
    for (const question of spec.questions) {
      if (question.inSection) continue;
      yield {
        file: body,
        span: question.anchor,
        message:
          'flow-next looks for questions only under "## Open Questions", so its loops would miss this one. Move it there.',
        fixes: () => [move(spec, body, question)],
      };
    }
  },
};

function move(spec: Spec, body: SourceFile, { anchor, entry, text }: Question): Fix {
  // An anchor beside a criterion must not take the criterion along.
  const besideCriterion = spec.criteria.all.some(
    ({ idSpan }) => entry.start <= idSpan.start && idSpan.start < entry.end,
  );
  const moved = besideCriterion ? anchor : entry;
  return {
    title: 'Move it to Open Questions',
    safe: !besideCriterion && (text === '' || /[?？]/.test(text)),
    changes: [
      body.edit([removal(body.text, moved), addToQuestions(body, slice(body.text, moved))]),
    ],
  };
}
