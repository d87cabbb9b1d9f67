import { test } from 'vitest';
import { expectFindings, expectFix } from '../../../test/support/findings';
import { LAMP_SPEC, LAMP_TASKS } from '../../../test/support/lamp';

test('the fix adds the id to a task', () => {
  expectFix(
    `${LAMP_SPEC}
    - **R3:** The dimmer remembers its level.
    #   ^^ rid-uncovered${LAMP_TASKS}`,
    'Add R3 to fn-1.2: Fit the dimmer',
    `
    === tasks/fn-1-lamp.2.md
    ---
    satisfies: [R2, R3]
    ---
    # Fit the dimmer`,
  );
});

test('silent where the tasks do not use satisfies', () => {
  expectFindings(`${LAMP_SPEC}
    === tasks/fn-1-lamp.1.md
    # Wire the switch`);
});

test('a tombstone, or a row that says no work is needed, needs no task', () => {
  expectFindings(`${LAMP_SPEC}
    - **R3:** SUPERSEDED by R2
    - **R4:** *(withdrawn)*
    - **R5:** ~~Lamp hums.~~ **DROPPED**
    - **R6:** The shade stays white.
    - **R7:** Dropped lamps still work.
    #   ^^ rid-uncovered

    ## Requirement coverage
    | Req | Description | Task |
    | --- | --- | --- |
    | R6 | Shade | no work |${LAMP_TASKS}`);
});
