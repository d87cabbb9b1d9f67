import { expect, test } from 'vitest';
import { expectFindings, expectFix } from '../../../test/support/findings';
import { LAMP_SPEC } from '../../../test/support/lamp';

const task = (list: string) => `
    === tasks/fn-1-lamp.1.md
    ---
    satisfies:${list}
    ---`;

const UNKNOWN =
  LAMP_SPEC.replace('Lamp dims.', 'Lamp dims.\n    #   ^^ rid-uncovered') +
  task(` [R1, R7]
    #               ^^ satisfies-unknown`);

test('offers the nearest id', () => {
  expectFix(UNKNOWN, 'Change to R2: Lamp dims.', task(' [R1, R2]'));
});

test('removes an entry of a block list, and keeps a comment', () => {
  expectFix(
    LAMP_SPEC +
      task(` # planned
      - R1
      - "R7"
    #    ^^ satisfies-unknown
      - R2`),
    'Remove R7 from satisfies',
    task(` # planned
      - R1
      - R2`),
  );
});

test('follows an unsaved spec, and says what the criterion was', () => {
  const [finding] = expectFindings(`${LAMP_SPEC.replace('.md', '.md (saved)')}
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** Lamp turns on.${task(` [R1, R2]
    #               ^^ satisfies-unknown`)}`);
  expect(finding?.message).toContain('has no R2. It was "Lamp dims."');
});
