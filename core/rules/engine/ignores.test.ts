import { expect, test } from 'vitest';
import { expectChanges, expectFindings, openFixture } from '../../../test/support/findings';
import { LAMP_SPEC } from '../../../test/support/lamp';
import { MAX_REPORTS } from './check';
import { planIgnore } from './ignores';

test('a comment silences the next line only', () => {
  expectFindings(`${LAMP_SPEC}
    <!-- specrill-ignore rid-gap: R3 moved to the fan -->
    - **R4:** Lamp blinks.
    - **R6:** Lamp hums.
    #   ^^ rid-gap`);
});

test('above the first heading it silences the file, for its own rule', () => {
  expectFindings(`${LAMP_SPEC.replace('##', '<!-- specrill-ignore rid-gap: by decade -->\n    ##')}
    - **R10:** Lamp blinks.
    - **R20:** Lamp hums.
    - **R20:** Lamp folds.
    #   ^^^ rid-duplicate`);
});

test('a comment in code silences nothing', () => {
  expectFindings(`${LAMP_SPEC} \`<!-- specrill-ignore rid-gap: x -->\`
    - **R4:** Lamp blinks.
    #   ^^ rid-gap`);
});

test('a finding in frontmatter is ignored from below it', () => {
  const task = (mark: string, comment: string) => `
    === tasks/fn-1-lamp.1.md
    ---
    satisfies: [R1, R2, R7]${mark}
    ---${comment}
    # Wire it`;
  const before = LAMP_SPEC + task('\n    #                   ^^ satisfies-unknown', '');
  const after = task('', '\n    <!-- specrill-ignore satisfies-unknown: intended -->');
  const changes = expectFindings(before).flatMap((finding) => planIgnore(finding)?.change ?? []);
  expectChanges(openFixture(before), changes, after);
  expect(expectFindings(LAMP_SPEC + after)).toEqual([]);
});

test('silenced findings do not count towards the most that a rule reports', () => {
  const unknown = Array.from({ length: MAX_REPORTS }, (_, index) => `R${index + 10}`);
  expectFindings(`${LAMP_SPEC}
    === tasks/fn-1-lamp.1.md
    ---
    satisfies: [R1, R2, ${unknown.join(', ')}]
    ---
    <!-- specrill-ignore satisfies-unknown: imported -->
    # Wire it
    === tasks/fn-1-lamp.2.md
    ---
    satisfies: [R7]
    #           ^^ satisfies-unknown
    ---
    # Dim it`);
});
