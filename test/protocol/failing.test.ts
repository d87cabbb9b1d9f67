import { test } from 'vitest';
import { EditorClient } from '../support/editor-client';
import { testedShop } from '../trace/proving';
import { SPEC } from '../trace/shop';

test('criterion-failing comes with a failure, and goes when the code is written', async () => {
  const repo = testedShop().edit('src/cart.mjs', 'true', 'false');
  const client = await EditorClient.start(repo);
  await client.open(SPEC);
  repo.run(['prove']);
  await client.expectRules(SPEC, ['criterion-failing']);
  repo.edit('src/cart.mjs', 'false', 'true');
  await client.expectRules(SPEC, []);
});
