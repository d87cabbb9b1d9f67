import { test } from 'vitest';
import { expectFindings, expectFix } from '../../../test/support/findings';
import { depending, LAMP } from '../../../test/support/lamp';

test('a missing task is removed from the list', () => {
  expectFix(
    LAMP + depending('fn-1-lamp.2', ['fn-1-lamp.9', 'fn-1-lamp.1'], 'dependency-unknown'),
    'Remove this dependency',
    depending('fn-1-lamp.2', ['fn-1-lamp.1']),
  );
});

test('a short id in a sidecar is written in full', () => {
  expectFix(
    LAMP + depending('fn-2-fan', ['fn-1'], 'dependency-unknown'),
    'Change to fn-1-lamp',
    depending('fn-2-fan', ['fn-1-lamp']),
  );
});

test('requires is checked too', () => {
  expectFindings(`${LAMP}
    === tasks/fn-1-lamp.3.md
    ---
    requires: [fn-1.9]
    #          ^^^^^^ dependency-unknown
    ---`);
});
