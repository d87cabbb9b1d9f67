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

test.for([
  '<!-- flow-next: question id=a1 status=open -->',
  '<!-- flow-next :Question id=a1 status=open -->',
  '<!-- flownext:question id=a1 status=open -->',
  '<!-- flow_next question status=open id=a1 -->',
  '<!-- flow-nxet:question id=a1 status=open -->',
  '<!-- flow-next：question id=a1 status=open -->',
  '<!-- flow-next:questoin id=a1 status=open -->',
  '<!-- flow-next:questions id=a1 status=open -->',
  '<!-- question id=a1 status=open -->',
  '<!-- flownext:question id=a1 status=open',
  '< !-- flow-next:question id=a1 status=open -->',
  '!-- flow-next:question id=a1 status=open -->',
  '-- flow-next:question id=a1 status=open -->',
  'flow-next:question id=a1 status=open -->',
])('%s is an anchor all the same, beside its question or above it', (comment) => {
  const rules = ['question-malformed', 'question-open'];
  expectFix(asked(comment, ...rules), 'Fix it', asked(anchor('a1', 'open'), 'question-open'));
  const above = (line: string, ...marks: string[]) =>
    `${QUESTIONS}${marked(line, line, ...marks)}
    - Which bulb? <!-- a note -->`;
  expectFix(above(comment, ...rules), 'Fix it', above(anchor('a1', 'open'), 'question-open'));
});

test.for([
  'Each flow-next question has an id.',
  'Reply with flow-next:answer id=a1 on the issue.',
  '<!-- flow-next questions go here -->',
  '<!-- flow-next:status id=a1 status=open -->',
  '<!-- question id=7 -->',
  '<question id=7 status=open>',
  'Quoted: &lt;!-- flow-next:question id=a1 status=open -->',
  'Quoted: `!-- flownext:question id=a1 status=open -->`',
])('%s is no marker', (line) => {
  expectFindings(`${QUESTIONS}\n    ${line}`);
});
