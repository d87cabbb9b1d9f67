import { withoutComments } from '../criteria/criterion-label';
import type { QuestionStatus } from './markers';

export const ANSWER_LEAD = /^[*_]*(?:answer(?:ed)?|a|resolved|decision)[*_]*\s?[:：][*_]*/i;

/** Parts a question's entry into what is asked and what is answered. The text beneath is all answer. */
export function splitAnswer(
  entry: string,
  beneath: string,
  status: QuestionStatus,
): { text: string; answer: string } {
  const own = linesOf(entry);
  const firstMark = own.findIndex(asks);
  // "Decision:" before the first question mark is part of the question.
  const lead = own.findIndex(
    (line, index) =>
      index > 0 && ANSWER_LEAD.test(line) && (index > firstMark || /^[*_]*answer/i.test(line)),
  );
  // A wrapped question ends at its last question mark. With none, the first line is the question.
  const count = Math.max(1, own.slice(0, lead < 0 ? undefined : lead).findLastIndex(asks) + 1);
  const asked = own.slice(0, count).join(' ');
  const inline = findInlineAnswer(asked, status) ?? asked.length;
  const answer = [asked.slice(inline), ...own.slice(count), ...linesOf(beneath)].join(' ').trim();
  return { text: asked.slice(0, inline).trim(), answer: answer.replace(ANSWER_LEAD, '').trim() };
}

const asks = (line: string) => /[?？]/.test(line);

const linesOf = (text: string) =>
  withoutComments(text)
    .split(/[\r\n]+/)
    .map((line) => line.replace(/^\s*(?:[-*+>]|#+|\d+[.)])(?:\s|$)/, '').trim())
    .filter(Boolean);

const INLINE_LEAD =
  /(?<=[\s？。])(?:[*_]{0,3}(answer(?:ed)?|resolved|decision)[*_]{0,3}[:：]|→|=>)/gi;

/**
 * Questions hold arrows and "decision:" too. A label starts the answer where it starts a sentence,
 * and anything else only after the last question mark of a question that is marked answered.
 */
function findInlineAnswer(text: string, status: QuestionStatus): number | undefined {
  const lastMark = Math.max(text.lastIndexOf('?'), text.lastIndexOf('？'));
  const leads = [...text.matchAll(INLINE_LEAD)];
  const labelled = leads.find(({ 1: label, index }) => {
    const stop = /([?？.!。])[-–—*_)"”\s]*$/.exec(text.slice(Math.max(0, index - 10), index))?.[1];
    return label && stop && (index > lastMark || (asks(stop) && /^answer/i.test(label)));
  });
  const implied = status === 'answered' ? leads.find(({ index }) => index > lastMark) : undefined;
  return (labelled ?? implied)?.index;
}
