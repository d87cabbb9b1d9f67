import { expect, test } from 'vitest';
import { expectFindings, expectFix } from '../../../test/support/findings';
import { anchor, marked, QUESTIONS } from '../../../test/support/lamp';

const asked = (comment: string, ...rules: string[]) =>
  QUESTIONS + marked(`- Which bulb? ${comment}`, comment, ...rules);

test.for([
  anchor('a1', 'opne'),
  '<!-- flow-next:question id=a1 status=open',
  '<!- flow-next:question id=a1 status=open -->',
  '<!-- flow-next:question id="a1" status=Open -->',
])('%s is fixed, and stays open', (comment) => {
  expectFix(
    asked(comment, 'question-malformed', 'question-open'),
    'Fix it',
    asked(anchor('a1', 'open'), 'question-open'),
  );
});

test('an empty id gets a fresh one', () => {
  const [finding] = expectFindings(
    asked(anchor('', 'open'), 'question-malformed', 'question-open'),
  );
  expect(JSON.stringify(finding?.fixes?.()[0]?.changes)).toMatch(/id=[0-9a-f]{16} status=open/);
});

test('the anchor can be removed instead', () => {
  expectFix(
    asked(anchor('', 'open'), 'question-malformed', 'question-open'),
    'Remove this anchor',
    `${QUESTIONS}
    - Which bulb?`,
  );
});

test('the syntax quoted in code is no anchor', () => {
  expectFindings(`${QUESTIONS}
    Park it with \`${anchor('<hash>', 'open|answered')}\`.`);
});
