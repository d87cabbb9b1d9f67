import { expect, test } from 'vitest';
import { expectFindings, expectFix } from '../../../test/support/findings';
import { anchor, marked, QUESTIONS } from '../../../test/support/lamp';

const OPEN = anchor('a1', 'open');
const ASKED = QUESTIONS + marked(`- Which bulb? ${OPEN}`, OPEN, 'question-open');

test('quotes the question', () => {
  expect(expectFindings(ASKED)[0]?.message).toContain('parks the spec: "Which bulb?"');
});

test('an answer that is already written only needs the anchor flipped', () => {
  expectFix(
    `${ASKED}
      Answer: LED.`,
    'Mark it answered',
    `${QUESTIONS}
    - Which bulb? ${anchor('a1', 'answered')}
      Answer: LED.`,
  );
});

test('answering makes room for the answer, and asks for it until it is written', () => {
  const answered = anchor('a1', 'answered');
  expectFix(
    `${ASKED}
    - Which plug?`,
    'Answer it',
    `${QUESTIONS}${marked(`- Which bulb? ${answered}`, answered, 'question-unanswered')}

      **Answer:**${' '}
    - Which plug?`,
  );
});

test('a question without an anchor parks nothing', () => {
  expectFindings(`${QUESTIONS}
    - Which bulb?`);
});
