import { expect, test } from 'vitest';
import { expectFindings, expectFix } from '../../../test/support/findings';
import { anchor, marked, QUESTIONS } from '../../../test/support/lamp';

const FIRST = `${QUESTIONS}
    - Which bulb? ${anchor('a1', 'answered')}
      Answer: LED.`;
const TWICE = `${FIRST}${marked(`- Which plug? ${anchor('a1', 'answered')}`, 'a1', 'question-duplicate')}
      Answer: Type C.`;

test('the second anchor can be removed', () => {
  expectFix(
    TWICE,
    'Remove this anchor',
    `${FIRST}
    - Which plug?
      Answer: Type C.`,
  );
});

test('another question is safely given its own id', () => {
  const [fix] = expectFindings(TWICE)[0]?.fixes?.() ?? [];
  expect(fix).toMatchObject({ title: 'Give it its own id', safe: true });
  expect(JSON.stringify(fix?.changes)).toMatch(/id=[0-9a-f]{16} status=answered/);
});
