import { Refusal } from '../../base/errors';
import { quote, requireLine } from '../../base/prose';
import type { Spec } from '../../specs/project';
import { MAX_MARKERS, renderMarker, withoutMarkers } from '../../specs/questions/markers';
import {
  addToQuestions,
  answerQuestion,
  settleQuestion,
} from '../../specs/questions/question-edits';
import { questionId, questionsOf } from '../../specs/questions/questions';
import { ownedIn, waitingIn } from '../../specs/questions/waiting';
import { writeEdits, type Write } from '../../store/write';
import { SourceFile } from '../../workspace/source-file';
import { requireOpenBody } from './spec-plans';

/** Asking the same thing again while it is open changes nothing. `stable` is an id to use for it. */
export function planQuestion(spec: Spec, asked: string, stable?: string) {
  const body = requireWholeBody(spec);
  const text = asProse(requireLine('question', asked));
  const same = waitingIn(spec).find(({ question, id }) => question.text === text || id === stable);
  const id =
    same?.id ??
    stable ??
    questionId(spec.id, 'ask', 'question', `${spec.questions.length} ${text}`);
  const writes = same
    ? []
    : [
        verified(
          writeEdits(body, [
            addToQuestions(body, `- ${text} ${renderMarker('question', id, 'open')}`),
          ]),
          spec.questions.length + 1,
        ),
      ];
  return { writes, result: { id, spec: spec.id, message: `Question ${id} parks ${spec.id}.` } };
}

export function planAnswer(spec: Spec, input: { readonly id: string; readonly answer: string }) {
  const body = requireWholeBody(spec);
  const item = [...waitingIn(spec), ...ownedIn(spec)].find(({ id }) => id === input.id);
  if (!item)
    throw new Refusal(
      'question-unknown',
      `${spec.id} has no open question ${quote(input.id)}.`,
      'See "specrill inbox".',
    );
  if (input.answer.trim() === '')
    throw new Refusal('answer-empty', 'The answer is empty.', 'Write a few words.');
  if (!('question' in item)) {
    const edits = settleQuestion(body, item, asProse(input.answer.trim()));
    return {
      writes: [verified(writeEdits(body, edits), spec.questions.length)],
      result: {
        id: item.id,
        spec: spec.id,
        message: `Answered ${quote(item.text)}, and moved it to Decision Context.`,
      },
    };
  }
  const id =
    item.id === item.question.anchor.id ? item.id : questionId(spec.id, 'edit', 'repair', item.id);
  const write = writeEdits(
    body,
    answerQuestion(body, item.question, id, asProse(input.answer.trim())),
  );
  return {
    writes: [verified(write, spec.questions.length)],
    result: { id, spec: spec.id, message: `Answered ${quote(item.question.text)}` },
  };
}

function requireWholeBody(spec: Spec): SourceFile {
  const body = requireOpenBody(spec);
  if (!spec.questions[0]?.isUnread) return body;
  throw new Refusal(
    'text-invalid',
    `${body.path} has more than ${MAX_MARKERS} question and answer markers.`,
    'Remove some, then try again.',
  );
}

/** Text that opens no comment, fence or heading, and so cannot forge an anchor or end the section. */
const asProse = (text: string) =>
  withoutMarkers(text)
    .replace(/\r\n?/g, '\n')
    .replace(/<(?=!?[-–—]{0,3}\s*flow-next|!--)/gi, '&lt;')
    .replace(/^ *(?=#|```|~~~|[-=]+ *$)/gm, '\\');

function verified(write: Write & { after: string }, questions: number): Write {
  if (questionsOf(SourceFile.of(write.path, write.after)).questions.length === questions)
    return write;
  throw new Refusal(
    'text-unclosed',
    'A question would be hidden by a fence, comment or code span that is never closed.',
    'Close it, then try again.',
  );
}
