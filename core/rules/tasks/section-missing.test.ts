import { test } from 'vitest';
import { expectFindings, expectFix } from '../../../test/support/findings';
import { LAMP_SPEC } from '../../../test/support/lamp';

const task = (middle: string, title = '') => `
    === tasks/fn-1-lamp.1.md
    # Wire it${title}
    ## Description
    ## Acceptance
    ${middle}## Evidence`;

test('a missing section is added in its place', () => {
  expectFix(
    LAMP_SPEC + task('', '\n    ^^^^^^^^^ section-missing'),
    'Add "## Done summary"',
    task('## Done summary\n    TBD\n\n    '),
  );
});

test('a heading in another letter case is corrected, not doubled', () => {
  expectFix(
    LAMP_SPEC + task('## Done Summary\n    ^^^^^^^^^^^^^^^ section-missing\n    '),
    'Change to "## Done summary"',
    task('## Done summary\n    '),
  );
});

test('a closed spec is left in peace', () => {
  expectFindings(LAMP_SPEC.replace('.md', '.md (done)') + task(''));
});

test('a fence that swallows a heading is named as the cause', () => {
  expectFindings(LAMP_SPEC + task('## Done summary\n    ~~~sh\n    ^^^^^ section-missing\n    '));
});
