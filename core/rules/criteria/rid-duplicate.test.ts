import { expect, test } from 'vitest';
import { expectFindings, expectFix, openFixture } from '../../../test/support/findings';
import { FROZEN_LAMP, LAMP_SPEC } from '../../../test/support/lamp';
import { checkProject } from '../engine/check';

test('the later definition gets the next unused number', () => {
  expectFix(
    `${LAMP_SPEC}
    - **R1:** Lamp blinks.
    #   ^^ rid-duplicate`,
    'Give it the next unused number, R3',
    `${LAMP_SPEC}
    - **R3:** Lamp blinks.`,
  );
});

test('after the freeze the frozen text keeps the number, even if it comes second', () => {
  expectFindings(`${FROZEN_LAMP}
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** Lamp turns on.
    - **R2:** A timer switches it off.
    #   ^^ rid-duplicate
    - **R2:** Lamp dims.`);
});

test('references that look like definitions are no duplicates', () => {
  expectFindings(`${LAMP_SPEC}
    - **R2b:** Lamp dims by remote.
      - R1 applies here too.

    ### R2 results

    ## Decision Context
    - **R1 scope widened:** also on battery.
    - R2: also by night.

    ## Requirement coverage
    | Req | Task |
    | --- | --- |
    | R1 | .1 |`);
});

test('a bullet with a no-break space defines too', () => {
  expectFindings(`${LAMP_SPEC}
    -\u00a0**R2:** Lamp blinks.
    ^^^^^^ rid-style
    #   ^^ rid-duplicate`);
});

test('a flood of findings is cut off, and says so', () => {
  const { project, history } = openFixture(LAMP_SPEC + '\n    - **R1:** Again.'.repeat(300));
  const findings = checkProject(project, history);
  expect([findings.length, findings.at(-1)?.message]).toEqual([
    200,
    expect.stringContaining('stops after 200'),
  ]);
});
