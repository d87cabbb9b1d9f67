import { expect, test } from 'vitest';
import { expectFindings, expectFix } from '../../../test/support/findings';
import { FROZEN_LAMP } from '../../../test/support/lamp';

const INSERTED = `${FROZEN_LAMP}
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** Lamp turns on.
    - **R2:** A timer switches it off.
    - **R3:** Lamp dims.
    #   ^^ rid-renumbered`;

test('names the frozen text, its commit and the task that now points elsewhere', () => {
  const [finding] = expectFindings(INSERTED);
  expect(finding?.message).toBe(
    'R2 was renumbered to R3. It was frozen in 1111111 as "Lamp dims." ' +
      'Task fn-1-lamp.2 satisfies R2, which now reads "A timer switches it off." ' +
      'Give it back the number R2; new criteria take unused numbers.',
  );
  expect(finding?.related?.map(({ file }) => file.path)).toContain('.flow/tasks/fn-1-lamp.2.md');
});

test('the fix restores the number and gives the new text a new one', () => {
  expectFix(
    INSERTED,
    'Restore the frozen numbers',
    `
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** Lamp turns on.
    - **R3:** A timer switches it off.
    #   ^^ rid-uncovered
    - **R2:** Lamp dims.`,
  );
});

test('when the tasks were renumbered too, the fix takes them along', () => {
  expectFix(
    `${INSERTED.replace('it off.', 'it off.\n    #   ^^ rid-uncovered')}
    === tasks/fn-1-lamp.2.md
    ---
    satisfies: [R3]
    ---`,
    'Restore the frozen numbers, in the tasks too',
    `
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** Lamp turns on.
    - **R4:** A timer switches it off.
    #   ^^ rid-gap
    #   ^^ rid-uncovered
    - **R2:** Lamp dims.
    === tasks/fn-1-lamp.2.md
    ---
    satisfies: [R2]
    ---`,
  );
});

test('a swap is undone', () => {
  expectFix(
    `${FROZEN_LAMP}
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** Lamp dims.
    #   ^^ rid-renumbered
    - **R2:** Lamp turns on.
    #   ^^ rid-renumbered`,
    'Restore the frozen numbers',
    `
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R2:** Lamp dims.
    - **R1:** Lamp turns on.`,
  );
});

test('a list rewritten under the same numbers is one finding', () => {
  expectFindings(`
    === specs/fn-1-lamp.md (commit 1, reviewed)
    ## Acceptance Criteria
    - **R1:** Lamp turns on.
    - **R2:** Lamp dims.
    - **R3:** Lamp blinks.
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** Fan spins.
    #   ^^ rid-renumbered
    - **R2:** Blades detach.
    - **R3:** Motor stays cool.`);
});

test('rewording, reordering and appending are legal', () => {
  expectFindings(`${FROZEN_LAMP}
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R2:** Brightness falls in ten steps. [user]
    - **R1:** Lamp turns on within a second.`);
});

test('before the freeze anything may move', () => {
  expectFindings(`${FROZEN_LAMP.replace(', reviewed', '')}
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** Lamp dims.
    - **R2:** Lamp turns on.`);
});

test('until a review is committed, the saved file is the baseline', () => {
  const [finding] = expectFindings(`
    === specs/fn-1-lamp.md (saved, reviewed)
    ## Acceptance Criteria
    - **R1:** Lamp dims.
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** A timer switches it off.
    - **R2:** Lamp dims.
    #   ^^ rid-renumbered`);
  expect(finding?.message).toContain('frozen in the saved file');
});

test('works in a script without spaces', () => {
  const frozen = `
    === specs/fn-1-lamp.md (commit 1, reviewed)
    ## Acceptance Criteria
    - **R1:** 按下开关后台灯立即点亮。
    === specs/fn-1-lamp.md
    ## Acceptance Criteria`;
  expectFindings(`${frozen}
    - **R1:** 按下开关以后，台灯应当立即点亮。`);
  expectFindings(`${frozen}
    - **R1:** 定时器到期自动断电。
    - **R2:** 按下开关后台灯马上点亮。
    #   ^^ rid-renumbered`);
});
