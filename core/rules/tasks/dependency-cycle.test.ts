import { expect, test } from 'vitest';
import { expectFindings, expectFix } from '../../../test/support/findings';
import { depending, LAMP } from '../../../test/support/lamp';

test('a cycle of tasks is one finding, and any edge of it can be removed', () => {
  const cycle =
    LAMP +
    depending('fn-1-lamp.1', ['fn-1-lamp.3'], 'dependency-cycle') +
    depending('fn-1-lamp.2', ['fn-1-lamp.1']) +
    depending('fn-1-lamp.3', ['fn-1-lamp.2']);
  expect(expectFindings(cycle)[0]?.message).toContain(
    'fn-1-lamp.1 → fn-1-lamp.3 → fn-1-lamp.2 → fn-1-lamp.1',
  );
  expectFix(
    cycle,
    'Remove the dependency of fn-1-lamp.2 on fn-1-lamp.1',
    depending('fn-1-lamp.2', []),
  );
});

test('a task may not wait for itself', () => {
  expectFindings(LAMP + depending('fn-1-lamp.1', ['fn-1-lamp.1'], 'dependency-cycle'));
});

test('a diamond is no cycle', () => {
  expectFindings(
    LAMP +
      depending('fn-1-lamp.1', ['fn-1-lamp.2', 'fn-1-lamp.3']) +
      depending('fn-1-lamp.2', ['fn-1-lamp.3']) +
      depending('fn-1-lamp.3', []),
  );
});
