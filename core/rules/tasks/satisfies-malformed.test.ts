import { test } from 'vitest';
import { expectFindings, expectFix } from '../../../test/support/findings';
import { LAMP_SPEC } from '../../../test/support/lamp';

const task = (lines: string) => `
    === tasks/fn-1-lamp.1.md
    ---
    ${lines}
    ---`;
const DIM_UNCOVERED = `${LAMP_SPEC}\n    #   ^^ rid-uncovered`;

test.for(['R-2', 'r2', 'R2ab'])('%s is corrected', (token) => {
  expectFix(
    DIM_UNCOVERED +
      task(`satisfies: [R1, ${token}]
    #               ${'^'.repeat(token.length)} satisfies-malformed`),
    'Change to R2',
    task('satisfies: [R1, R2]'),
  );
});

test('a range is spelt out', () => {
  expectFix(
    DIM_UNCOVERED +
      task(`satisfies: [R1, R2-R9]
    #               ^^^^^ satisfies-malformed`),
    'Change to R2',
    task('satisfies: [R1, R2]'),
  );
});

test('a word is removed', () => {
  expectFix(
    LAMP_SPEC +
      task(`satisfies: [R1, all, R2]
    #               ^^^ satisfies-malformed`),
    'Remove all from satisfies',
    task('satisfies: [R1, R2]'),
  );
});

test('a value that is no list is made one', () => {
  expectFix(
    LAMP_SPEC +
      task(`satisfies: [R1, R2
    #          ^^^^^^^ satisfies-malformed`),
    'Change to [R1, R2]',
    task('satisfies: [R1, R2]'),
  );
});

test.for(['satisfies: R1, R2', 'satisfies: [R1,R2]  # both', 'Satisfies : [ "R1", \'R2\' ]'])(
  '%s is a list',
  (line) => {
    expectFindings(LAMP_SPEC + task(line));
  },
);
