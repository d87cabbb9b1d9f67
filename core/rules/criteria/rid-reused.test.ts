import { expect, test } from 'vitest';
import { expectFindings, expectFix } from '../../../test/support/findings';

const DELETED = `
    === specs/fn-1-lamp.md (commit 1, reviewed)
    ## Acceptance Criteria
    - **R1:** Lamp turns on.
    - **R2:** Lamp dims.
    - **R3:** Lamp blinks.
    === specs/fn-1-lamp.md (commit 2)
    ## Acceptance Criteria
    - **R1:** Lamp turns on.
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** Lamp turns on.`;

const REUSED = `${DELETED}
    - **R2:** A timer switches it off.
    #   ^^ rid-reused`;

test('says what the number meant and when it ended', () => {
  expect(expectFindings(REUSED)[0]?.message).toContain(
    'frozen in 1111111 as "Lamp dims." and deleted in 2222222',
  );
});

test('the next unused number lies beyond every deleted one', () => {
  expectFix(
    REUSED,
    'Give it the next unused number, R4',
    `
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** Lamp turns on.
    - **R4:** A timer switches it off.
    #   ^^ rid-gap`,
  );
});

test('a deleted criterion may come back as it was', () => {
  expectFindings(`${DELETED}
    - **R2:** Lamp dims.`);
});

test('a number that returns with one other word is reused, where its siblings are as alike', () => {
  const list = (...lines: string[]) =>
    `\n    ## Acceptance Criteria${lines.map((line) => `\n    - **${line.replace(' ', ':** A member can export their loans as ')}.`).join('')}`;
  expectFindings(`
    === specs/fn-1-lamp.md (commit 1, reviewed)${list('R1 CSV', 'R2 JSON')}
    === specs/fn-1-lamp.md (commit 2)${list('R1 CSV')}
    === specs/fn-1-lamp.md${list('R1 CSV', 'R2 PDF')}
    #   ^^ rid-reused`);
});
