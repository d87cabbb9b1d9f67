import { expect, test } from 'vitest';
import { CancellationTokenSource, type CodeLens, type Hover } from 'vscode-languageserver';
import type { Row } from '../../core/views/row';
import type { SpecItem } from '../../core/views/testing';
import { EditorClient } from '../support/editor-client';
import { settings, testedShop } from '../trace/proving';
import { SPEC } from '../trace/shop';

const criteriaOf = async (client: EditorClient) =>
  (await client.request<SpecItem[]>('specrill/criteria', {})).flatMap(({ criteria }) => criteria);

const expectProofs = (client: EditorClient, proofs: string) =>
  expect
    .poll(async () => (await criteriaOf(client)).map(({ proof }) => proof).join(' '))
    .toBe(proofs);

test('every view follows results from the CLI, and edits that nobody reports', async () => {
  const repo = testedShop();
  const client = await EditorClient.start(repo);
  const lenses = async () =>
    (await client.request<CodeLens[]>('textDocument/codeLens', client.at(SPEC, 'R1'))).map(
      ({ command }) => command?.title,
    );
  const hover = async () =>
    (
      (await client.request<Hover>('textDocument/hover', client.at(SPEC, 'R1'))).contents as {
        value: string;
      }
    ).value;
  const rows = async () =>
    (
      await client.request<Row[]>('specrill/rows', {
        view: 'specs',
        path: [repo.root, 'fn-1-cart', 'Criteria'],
      })
    ).map(({ description, icon, tone }) => [description, icon, tone]);
  await expectProofs(client, 'claimed claimed claimed');

  repo.must('prove');
  await expectProofs(client, 'passing passing claimed');
  expect(await hover()).toContain('✓ **passing**: 1 test passed.');
  repo.edit('src/cart.mjs', 'true', 'false');
  await expectProofs(client, 'stale passing claimed');
  expect(await lenses()).toEqual([
    'done · ↻ stale · fn-1.1',
    'done · ✓ passing · fn-1.2',
    'done · ○ claimed · fn-1.3',
  ]);
  expect(await rows()).toEqual([
    ['done · stale · .1', 'history', 'warning'],
    ['done · passing · .2', 'pass-filled', 'good'],
    ['done · claimed · .3', 'unverified', undefined],
  ]);

  repo.run(['prove']);
  await expectProofs(client, 'failing passing claimed');
  expect(await criteriaOf(client)).toMatchObject([
    {
      line: 3,
      failures: [
        {
          message: expect.stringMatching(/^It is broken/) as string,
          file: 'test/cart.test.mjs',
          line: 4,
        },
      ],
    },
    { failures: [] },
    { failures: [] },
  ]);
  expect(await hover()).toMatch(/✗ \*\*failing\*\*.*- failed: .*cart works \(test.cart/s);
  const panel = await client.request<{ html: string }>('specrill/lens', {
    root: repo.root,
    spec: 'fn-1-cart',
  });
  repo.must('lens', 'spec', 'fn-1');
  repo.must('lens', 'pr', 'fn-1', '--base', 'HEAD~3');
  const written = ['spec', 'pr'].map((kind) => repo.read(`.flow/artifacts/fn-1-cart/${kind}.html`));
  for (const html of [panel.html, ...written]) {
    expect(html).toMatch(/"chip bad failing".*"chip good passing".*"chip muted claimed"/s);
    expect(html).toContain('<dt>Criteria passing</dt><dd>1/3</dd>');
  }

  await client.type(SPEC, 'cannot', 'can');
  await expectProofs(client, 'failing stale claimed');
});

test('a run sends its output, and a cancelled one keeps the earlier results', async () => {
  const repo = testedShop();
  repo.must('prove');
  settings(repo, {}, { command: `node -e "console.log('begun'); setInterval(() => {}, 1000)"` });
  const client = await EditorClient.start(repo);
  const source = new CancellationTokenSource();
  const params = { cwd: repo.root, name: 'prove', input: {}, sendsOutput: true };
  const run = client.connection.sendRequest('specrill/operate', params, source.token);
  await expect
    .poll(() =>
      JSON.stringify(client.notifications.filter(({ method }) => method === 'specrill/output')),
    )
    .toContain('begun');
  source.cancel();
  await expect(run).rejects.toMatchObject({ data: { code: 'cancelled' } });
  await expectProofs(client, 'passing passing claimed');

  const untrusted = await EditorClient.start(repo, {
    initialize: { initializationOptions: { trusted: false } },
  });
  expect(await criteriaOf(untrusted)).toEqual([]);
});
