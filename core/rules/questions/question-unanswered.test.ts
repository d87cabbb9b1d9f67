import { test } from 'vitest';
import { expectFindings, expectFix } from '../../../test/support/findings';
import { anchor, marked, QUESTIONS } from '../../../test/support/lamp';

const [OPEN, ANSWERED] = [anchor('a1', 'open'), anchor('a1', 'answered')];

test('a question without its answer is reopened', () => {
  expectFix(
    QUESTIONS + marked(`- Which bulb? ${ANSWERED}`, ANSWERED, 'question-unanswered'),
    'Reopen the question',
    QUESTIONS + marked(`- Which bulb? ${OPEN}`, OPEN, 'question-open'),
  );
});

test.for([
  `- Which bulb? ${ANSWERED}\n      - LED.`,
  `- Which bulb? LED. ${ANSWERED}`,
  `${ANSWERED}\n    Which bulb?\n\n    **Answer:** LED.`,
])('an answer is found in %j', (entry) => {
  expectFindings(`${QUESTIONS}\n    ${entry}`);
});

test('an answer marker without a question is removed', () => {
  const marker = '<!-- flow-next:answer id=b2 -->';
  expectFix(
    `${QUESTIONS}${marked(marker, marker, 'question-unanswered')}
    LED.`,
    'Remove this marker',
    `${QUESTIONS}
    LED.`,
  );
});
