import { expect, test } from 'vitest';
import { expectFindings, expectFix, openFixture } from '../../../test/support/findings';
import { FROZEN_LAMP, LAMP, LAMP_SPEC, LAMP_TASKS, SPEC } from '../../../test/support/lamp';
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

const TYPED_ABOVE = `
    ## Acceptance Criteria
    - **R1:** Lamp turns off.
    #   ^^ rid-duplicate
    - **R1:** Lamp turns on.
    - **R2:** Lamp dims.`;
const DRAFT = FROZEN_LAMP.replace(', reviewed', '');

test.for([
  ['committed', DRAFT],
  [
    'committed, as is the duplicate',
    `${DRAFT}\n    === specs/fn-1-lamp.md (commit 2)${TYPED_ABOVE}`,
  ],
  ['only saved', LAMP.replace('lamp.md', 'lamp.md (saved)')],
])('in a draft the new criterion is renumbered, where the old one is %s', ([, before = '']) => {
  const source = `${before}\n    === specs/fn-1-lamp.md${TYPED_ABOVE}`;
  expect(expectFindings(source)[0]?.fixes?.()).toMatchObject([{ safe: true }]);
  expectFix(
    source,
    'Give it the next unused number, R3',
    `
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R3:** Lamp turns off.
    #   ^^ rid-uncovered
    - **R1:** Lamp turns on.
    - **R2:** Lamp dims.`,
  );
});

test('where nothing says which one a task meant, a person decides', () => {
  const [finding] = expectFindings(`${LAMP_SPEC}
    - **R1:** Lamp blinks.
    #   ^^ rid-duplicate${LAMP_TASKS}`);
  expect(finding?.fixes?.()).toMatchObject([{ safe: false }]);
});

test('a task that came with the duplicate is offered the new number', () => {
  const [finding] = expectFindings(`${DRAFT}
    === specs/fn-1-lamp.md${TYPED_ABOVE}
    === tasks/fn-1-lamp.3.md
    ---
    satisfies: [R1]
    ---`);
  expect(finding?.fixes?.()).toMatchObject([
    {
      safe: false,
      changes: [
        { path: SPEC },
        {
          path: '.flow/tasks/fn-1-lamp.3.md',
          edits: [{ text: 'R3', doubt: expect.any(String) as string }],
        },
      ],
    },
  ]);
});
