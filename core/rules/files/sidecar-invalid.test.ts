import { expect, test } from 'vitest';
import { expectFindings, expectFix } from '../../../test/support/findings';
import { LAMP } from '../../../test/support/lamp';

test('a wrong field is marked, and the rest of the file still counts', () => {
  const [finding] = expectFindings(`${LAMP}
    === specs/fn-1-lamp.json
    { "id": "fn-1-lamp", "status": 1234567, "future_key": 1,
    #                              ^^^^^^^ sidecar-invalid
      "depends_on_epics": ["fn-9"] }
    #                       ^^^^ dependency-unknown`);
  expect(finding?.message).toMatch(/"status" is wrong: expected string/);
});

test('a syntax error is marked where it is', () => {
  expectFindings(`${LAMP}
    === tasks/fn-1-lamp.1.json
    { "id": "fn-1-lamp.1" "status": "todo" }
    #                     ^^^^^^^^ sidecar-invalid`);
});

test('an id that differs from the file name is corrected', () => {
  expectFix(
    `${LAMP}
    === tasks/fn-1-lamp.2.json
    { "id": "fn-1-lamp.1" }
    #        ^^^^^^^^^^^ sidecar-invalid`,
    'Change to fn-1-lamp.2',
    `
    === tasks/fn-1-lamp.2.json
    { "id": "fn-1-lamp.2" }`,
  );
});
