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
