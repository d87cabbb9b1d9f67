import { test } from 'vitest';
import { expectFix } from '../../../test/support/findings';
import { depending, LAMP } from '../../../test/support/lamp';

test.for(['fn-1-lamp.2', 'fn-1.2', '.2'])('%s is added to the sidecar in full', (id) => {
  const before = `${LAMP}
    === tasks/fn-1-lamp.3.md
    ---
    requires: [${id}]
    #          ${'^'.repeat(id.length)} requires-mismatch
    ---${depending('fn-1-lamp.3', ['fn-1-lamp.1'])}`;
  expectFix(
    before,
    'Add fn-1-lamp.2 to the sidecar',
    depending('fn-1-lamp.3', ['fn-1-lamp.1', 'fn-1-lamp.2']).replace('","', '", "'),
  );
});
