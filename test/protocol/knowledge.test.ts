import { expect, test } from 'vitest';
import type { CompletionItem, Hover, Location, WorkspaceEdit } from 'vscode-languageserver';
import type { Row } from '../../core/views/row';
import { INDEX, MANIFEST, matcher, shop, topic } from '../knowledge/shop';
import { EditorClient } from '../support/editor-client';

test('topic and matcher ids navigate, complete and rename', async () => {
  const client = await EditorClient.start(shop());
  const at = client.at(topic('refunds'), '[pay‸ments]');
  const filesOf = async (method: string, params: object) =>
    (await client.request<Location[]>(`textDocument/${method}`, params)).map(({ uri }) =>
      client.fileOf(uri),
    );
  expect(await filesOf('definition', at)).toEqual([topic('payments')]);
  expect(await filesOf('definition', client.at(MANIFEST, '"m-‸refunds"'))).toEqual([
    matcher('refunds'),
  ]);
  expect(
    new Set(await filesOf('references', { ...at, context: { includeDeclaration: false } })),
  ).toEqual(new Set([MANIFEST, topic('refunds'), INDEX]));
  expect(JSON.stringify(await client.request<Hover>('textDocument/hover', at))).toContain(
    'payment api',
  );

  const offered = async (file: string, around: string) =>
    (
      await client.request<CompletionItem[]>('textDocument/completion', client.at(file, around))
    ).map(({ label }) => label);
  expect(await offered(topic('refunds'), '[‸payments]')).toEqual(['fallback-triage', 'payments']);
  expect(await offered(MANIFEST, '"fallbackTopic": "‸')).toEqual([
    'fallback-triage',
    'payments',
    'refunds',
  ]);
  expect(await offered(MANIFEST, '"topics": [\n        "‸')).toHaveLength(3);
  expect(await offered(MANIFEST, '"matcherId": "‸')).toEqual(['m-payments', 'm-refunds']);
  expect(await offered(MANIFEST, '"task": "‸')).toEqual([]);

  const rename = (where: object, newName: string) =>
    client.request<WorkspaceEdit>('textDocument/rename', { ...where, newName });
  await expect(rename(at, 'refunds')).rejects.toThrow('in use');
  await client.apply(await rename(at, 'money'));
  await client.apply(await rename(client.at(MANIFEST, '"m-‸refunds"'), 'm-back'));
  for (const file of [MANIFEST, INDEX, topic('payments'), topic('refunds'), matcher('refunds')])
    client.repo.write(file, client.text(file));
  expect(client.repo.rules()).toEqual([]);
  expect(client.text(INDEX) + client.text(matcher('refunds'))).toMatch(/\| money \|.*m-back/s);
});

test.for([
  [
    MANIFEST,
    '"fallbackTopic": "fallback-triage',
    '"fallbackTopic": "fallback-triag',
    'topic-unknown',
    'Change to fallback-triage',
  ],
  [topic('refunds'), '[payments]', '[payments, zzz]', 'topic-unknown', 'Remove zzz'],
  [topic('refunds'), '## Rules', '- ~~Old rule~~', 'topic-history', 'Delete the struck-out text'],
  [topic('refunds'), '## Rules', '[a](../Payments.md)', 'link-dead', 'Change to payments.md'],
  [topic('refunds'), 'id: refunds', 'id: other', 'topic-invalid', 'Change to refunds'],
  [topic('refunds'), 'primary: feature', 'primary: policy', 'routing-drift', 'Update the manifest'],
] as const)('in %s, %s → %s is %s, and "%s" fixes it', async ([file, from, to, rule, title]) => {
  const client = await EditorClient.start(shop());
  await client.type(file, from, to);
  await client.expectRules(file, [rule]);
  const fix = (await client.actions(file, `${to.slice(0, -2)}‸${to.slice(-2)}`)).find(
    (each) => each.title === title,
  );
  await client.apply(fix?.edit ?? {});
  await client.expectRules(file, []);
});

test('a new file is noticed, and registered by its fix', async () => {
  const client = await EditorClient.start(shop());
  client.repo.write(topic('tax'), '# Tax\n');
  await client.expectRules(topic('tax'), ['topic-unregistered']);
  await client.apply((await client.actions(topic('tax'), '# Tax'))[0]?.edit ?? {});
  await client.expectRules(topic('tax'), []);
});

test('the view has topics with their dependencies and routes, documents, memory and the feature map', async () => {
  const updatedAt = new Date(Date.now() - 3.5 * 86_400_000).toISOString();
  const repo = shop()
    .write('.Knowledge/stock-docs/架构.md', '')
    .write('.flow/memory/bug/ui/a.md', '---\ntitle: Flicker\n---')
    .write(
      '.clawpatch/features/a.json',
      JSON.stringify({ schemaVersion: 1, featureId: 'a', updatedAt }),
    );
  const client = await EditorClient.start(repo);
  const rows = async (...keys: string[]) =>
    (
      await client.request<Row[]>('specrill/rows', {
        view: 'knowledge',
        path: [repo.root, ...keys],
      })
    ).map(({ label, description }) => `${label}: ${description ?? ''}`);
  expect(await rows()).toEqual([
    'Topics: 3',
    'Documents: 1',
    'Memory: 1',
    'Feature map: 1 · mapped 3 days ago',
  ]);
  expect(await rows('Topics', 'refunds')).toEqual([
    'payments: read first',
    'refunds: refund and 申请退款',
  ]);
});

test('a dead link clears when its file appears outside the snapshot', async () => {
  const repo = shop().edit(topic('refunds'), '## Rules', '[a](../../notes/later.md)');
  const client = await EditorClient.start(repo);
  await client.expectRules(topic('refunds'), ['link-dead']);
  repo.write('notes/later.md', '');
  await client.connection.sendNotification('specrill/rescan');
  await client.expectRules(topic('refunds'), []);
});
