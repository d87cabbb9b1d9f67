import { test } from 'vitest';
import { expectFix } from '../../../test/support/findings';
import { anchor, LAMP_SPEC, marked } from '../../../test/support/lamp';

const OPEN = anchor('a1', 'open');

test('the question moves with its anchor, into a new section', () => {
  expectFix(
    `
    === specs/fn-1-lamp.md
    ## Goal${marked(`- Which bulb? ${OPEN}`, OPEN, 'question-misplaced', 'question-open')}
    - Light the desk.`,
    'Move it to Open Questions',
    `
    === specs/fn-1-lamp.md
    ## Goal
    - Light the desk.

    ## Open Questions
    ${marked(`- Which bulb? ${OPEN}`, OPEN, 'question-open')}`,
  );
});

test('a criterion stays where it is', () => {
  expectFix(
    LAMP_SPEC +
      marked(`- **R3:** Lamp blinks. ${OPEN}`, OPEN, 'question-misplaced', 'question-open'),
    'Move it to Open Questions',
    `${LAMP_SPEC}
    - **R3:** Lamp blinks.

    ## Open Questions
    ${marked(OPEN, OPEN, 'question-open')}`,
  );
});
