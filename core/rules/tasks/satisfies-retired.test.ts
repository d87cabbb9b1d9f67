import { test } from 'vitest';
import { expectFix } from '../../../test/support/findings';

test('the link to a tombstone is removed', () => {
  expectFix(
    `
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** SUPERSEDED by R2
    - **R2:** Lamp dims.
    === tasks/fn-1-lamp.1.md
    ---
    satisfies: [R1, R2]
    #           ^^ satisfies-retired
    ---`,
    'Remove R1 from satisfies',
    `
    === tasks/fn-1-lamp.1.md
    ---
    satisfies: [R2]
    ---`,
  );
});
