import { test } from 'vitest';
import { expectFindings } from '../../../test/support/findings';
import { LAMP_SPEC } from '../../../test/support/lamp';

test('whatever looks like a criterion and cannot be read is marked on its line', () => {
  expectFindings(`${LAMP_SPEC}
    - **R-3:** Lamp blinks.
    #   ^^^ rid-malformed
    - **R4ab:** Lamp hums.
    #   ^^^^ rid-malformed
    - **R5: Lamp folds.
    #   ^^ rid-malformed
    - **R6:**
    #   ^^ rid-malformed`);
});

test('plain bullets and prose that starts with an id are not malformed', () => {
  expectFindings(`${LAMP_SPEC}
    - Runs on batteries.
    # ^^^^^^^^^^^^^^^^^^ rid-missing
    - R1 and R2 hold outdoors too.
    # ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ rid-missing

    R2 is the hard one.`);
});
