import { test } from 'vitest';
import { expectFindings, expectFix } from '../../../test/support/findings';
import { LAMP_SPEC } from '../../../test/support/lamp';

test.for([
  ['- R3: Lamp blinks.', 4],
  ['- [ ] **R3:** Lamp blinks.', 10],
  ['1. **R3:** Lamp blinks.', 7],
  ['+ __R3:__ Lamp blinks.', 6],
] as const)('%s becomes the canonical form', ([line, width]) => {
  expectFix(
    `${LAMP_SPEC}
    ${line}
    ${'^'.repeat(width)} rid-style`,
    'Write it as "- **R3:** …"',
    `${LAMP_SPEC}
    - **R3:** Lamp blinks.`,
  );
});

test('the forms that flowctl reads are left alone', () => {
  expectFindings(`${LAMP_SPEC}
    - **R3**: Lamp blinks.
    - **R4 (revised):** Lamp hums.
    - **R5 — Folding:** Lamp folds.`);
});

test('a heading that flowctl skips is one finding', () => {
  expectFix(
    `
    === specs/fn-1-lamp.md
    ## Requirements
    #  ^^^^^^^^^^^^ rid-style
    - **R1:** Lamp turns on.
    - **R2:** Lamp dims.`,
    'Rename it to "## Acceptance Criteria"',
    LAMP_SPEC,
  );
});
