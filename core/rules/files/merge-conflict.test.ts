import { test } from 'vitest';
import { expectFindings } from '../../../test/support/findings';
import { LAMP_SPEC } from '../../../test/support/lamp';

const CONFLICT = [
  '<<<<<<< HEAD',
  '- **R3:** Lamp blinks.',
  '=======',
  '- **R3:** Lamp hums.',
  '>>>>>>> other',
]
  .map((line) => `\n    ${line}`)
  .join('');

test('a conflict is one finding, on its first marker', () => {
  expectFindings(LAMP_SPEC + CONFLICT.replace('HEAD', 'HEAD\n    ^^^^^^^^^^^^ merge-conflict'));
});

test('markers in a code fence are an example', () => {
  expectFindings(`${LAMP_SPEC}\n    ~~~${CONFLICT}\n    ~~~`);
});
