import { expect, test } from 'vitest';
import { expectFindings, expectFix } from '../../../test/support/findings';

const SPEC = `
    === specs/fn-1-lamp.md
    ## Acceptance Criteria`;
const HINTED = `${SPEC}
    #  ^^^^^^^^^^^^^^^^^^^ rid-missing`;
const FIX = 'Number These Criteria';

test('a spec that numbers nothing gets one hint', () => {
  const before = `${HINTED}
    - On.
    - Dims.`;
  expect(expectFindings(before)).toMatchObject([{ severity: 'hint' }]);
  expect(expectFindings(before)[0]?.fixes?.()).toMatchObject([{ safe: false }]);
  expectFix(
    before,
    FIX,
    `${SPEC}
    - **R1:** On.
    - **R2:** Dims.`,
  );
});

test('beside numbered criteria each is a warning, and no number moves', () => {
  const before = `${SPEC}
    - Off.
    # ^^^^ rid-missing
    - **R1:** On.
    - [x] Dims.
    #     ^^^^^ rid-missing`;
  expect(expectFindings(before).map(({ severity }) => severity)).toEqual(['warning', 'warning']);
  expectFix(
    before,
    FIX,
    `${SPEC}
    - **R2:** Off.
    - **R1:** On.
    - [x] **R3:** Dims.
    ^^^^^^^^^^ rid-style`,
  );
});

test('a closed spec is left alone', () => {
  expectFindings(`
    === specs/fn-1-lamp.md (done)
    ## Acceptance Criteria
    - On.`);
});
