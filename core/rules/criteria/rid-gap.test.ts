import { expect, test } from 'vitest';
import { expectFindings, expectFix } from '../../../test/support/findings';
import { FROZEN_LAMP } from '../../../test/support/lamp';

const GAP = `
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** Lamp turns on.
    - **R3:** Lamp dims, as R1 allows.
    #   ^^ rid-gap
    - **R4:** Lamp blinks.

    R3-R4 need the dimmer, and \`R3\` is a resistor.
    === tasks/fn-1-lamp.1.md
    ---
    satisfies: [R1, R3, R4]
    ---
    Unlike fn-9 R3, R4 is optional; see R4.`;

test('closing the gap renumbers the spec and its tasks, but not code or another spec', () => {
  expectFix(
    GAP,
    'Close the gap, in the spec and its tasks',
    `
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** Lamp turns on.
    - **R2:** Lamp dims, as R1 allows.
    - **R3:** Lamp blinks.

    R2-R3 need the dimmer, and \`R3\` is a resistor.
    === tasks/fn-1-lamp.1.md
    ---
    satisfies: [R1, R2, R3]
    ---
    Unlike fn-9 R3, R4 is optional; see R3.`,
    ({ doubt }) => !doubt,
  );
});

test('once a task has started there is no fix', () => {
  const [finding] = expectFindings(GAP.replace('.1.md', '.1.md (in_progress)'));
  expect(finding?.severity).toBe('warning');
  expect(finding?.fixes?.()).toEqual([]);
});

test('after the freeze it is a note that says what stood there', () => {
  const [finding] = expectFindings(`${FROZEN_LAMP}
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R2:** Lamp dims.
    #   ^^ rid-gap
    === tasks/fn-1-lamp.1.md`);
  expect(finding?.severity).toBe('info');
  expect(finding?.message).toContain('R1 was "Lamp turns on."');
});

test('suffixed ids and ids out of order leave no gap', () => {
  expectFindings(`
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R3:** Lamp blinks.
    - **R1:** Lamp turns on.
    - **R2a:** Lamp dims by hand.
    - **R2b:** Lamp dims by remote.`);
});

test.for([
  [
    'a coverage row',
    '## Requirement coverage\n    | Req | Task |\n    | --- | --- |\n    | R2 | .1 |',
    'R2 is still cited on line 8',
  ],
  ['a sentence', 'R2 comes first.', 'R2 is still cited on line 5'],
  ['the end of a range', 'R1-R2 come first.', 'R2 is still cited on line 5'],
  [
    'another spec',
    '=== specs/fn-2-fan.md\n    See fn-1 R2.',
    'R2 is still cited in fn-2-fan.md, on line 1',
  ],
])('a gap is not closed while %s cites its number', ([, text = '', message = '']) => {
  const [finding] = expectFindings(`
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** Lamp turns on.
    - **R3:** Lamp dims.
    #   ^^ rid-gap

    ${text}`);
  expect(finding?.message).toContain(message);
  expect(finding?.fixes?.()).toEqual([]);
});

test('a correct gap stays a note, though the rule is set to error', () => {
  const source = (flags: string) => `
    === .flow/specrill.json
    { "rules": { "rid-gap": "error" } }
    === specs/fn-1-lamp.md ${flags}
    ## Acceptance Criteria
    - **R2:** Lamp dims.`;
  const severities = (flags: string, mark = '\n    #   ^^ rid-gap') =>
    expectFindings(source(flags) + mark).map(({ severity }) => severity);
  expect([severities(''), severities('(reviewed)'), severities('(reviewed, done)', '')]).toEqual([
    ['error'],
    ['info'],
    [],
  ]);
});
