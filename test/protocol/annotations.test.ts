import { expect, test } from 'vitest';
import type {
  CodeLens,
  DocumentLink,
  DocumentSymbol,
  InlayHint,
  SemanticTokens,
  SymbolInformation,
} from 'vscode-languageserver';
import { EditorClient } from '../support/editor-client';
import { SPEC, TASK_2 } from '../support/lamp';
import { Repo } from '../support/repo';
import { covered, described, openWorkshop, WORKSHOP } from './workshop';

const ask = <Result>(client: EditorClient, feature: string, file: string, more = {}) =>
  client.request<Result>(`textDocument/${feature}`, {
    textDocument: { uri: client.uri(file) },
    ...more,
  });

test('each criterion has a lens, which follows its tasks and opens one', async () => {
  const capabilities = {
    workspace: { codeLens: { refreshSupport: true } },
    window: { showDocument: { support: true } },
  };
  const client = await EditorClient.start(Repo.of(WORKSHOP), { initialize: { capabilities } });
  const heard: unknown[] = [];
  for (const method of ['workspace/codeLens/refresh', 'window/showDocument'])
    client.connection.onRequest(method, (params: unknown) => ({
      success: heard.push([method, params]) > 0,
    }));
  const lenses = () => ask<CodeLens[]>(client, 'codeLens', SPEC);
  expect((await lenses()).map(({ range, command }) => [range.start.line, command?.title])).toEqual([
    [2, 'done · ○ claimed · fn-1.1'],
    [3, 'planned · fn-1.2'],
    [4, 'unplanned'],
  ]);

  await expect.poll(() => heard.splice(0).length).toBeGreaterThan(0);
  await client.type(TASK_2, '[R2]', '[R2, R3]');
  await expect.poll(() => JSON.stringify(heard)).toContain('codeLens/refresh');
  const command = (await lenses())[2]?.command;
  expect(command?.title).toBe('planned · fn-1.2');
  await client.request('workspace/executeCommand', command ?? {});
  expect(heard).toContainEqual([
    'window/showDocument',
    expect.objectContaining({ uri: client.uri(TASK_2) }),
  ]);
});

test('inlay hints give the text of each link', async () => {
  const client = await openWorkshop();
  const range = { start: { line: 0, character: 0 }, end: { line: 99, character: 0 } };
  expect(await ask<InlayHint[]>(client, 'inlayHint', TASK_2, { range })).toMatchObject([
    { position: client.position(TASK_2, '[R2‸]'), label: 'Lamp dims.' },
    { position: client.position(TASK_2, 'lamp.1‸]'), label: 'Wire the switch' },
  ]);
});

test('Files and Touches are links, inside the project only', async () => {
  const client = await openWorkshop();
  const links = await ask<DocumentLink[]>(client, 'documentLink', TASK_2);
  expect(
    links.map(({ range, target }) => [covered(client, TASK_2, range), client.fileOf(target ?? '')]),
  ).toEqual([
    ['src/dim.ts:12', 'src/dim.ts#L12'],
    ['src/lamp/**', 'src/lamp/'],
  ]);
});

test('a retired criterion and its citations are marked deprecated', async () => {
  const client = await openWorkshop();
  const tokens = async (file: string) =>
    (await ask<SemanticTokens>(client, 'semanticTokens/full', file)).data;
  expect(await tokens(SPEC)).toEqual([]);
  await client.type(SPEC, 'Lamp dims.', 'DROPPED:\n  too dear');
  expect(await tokens(SPEC)).toEqual([3, 0, 18, 0, 1, 1, 0, 10, 0, 1]);
  expect(await tokens(TASK_2)).toEqual([1, 12, 2, 0, 1, 4, '💡 调光 '.length, 2, 0, 1]);
});

test('symbols list the criteria of a file, and search the project', async () => {
  const client = await openWorkshop();
  const symbols = await ask<DocumentSymbol[]>(client, 'documentSymbol', SPEC);
  expect(symbols.slice(0, 2)).toMatchObject([
    { name: 'R1: Lamp turns on.', detail: 'done' },
    { name: 'R2: Lamp dims.', detail: 'planned' },
  ]);
  const search = async (query: string) =>
    (await client.request<SymbolInformation[]>('workspace/symbol', { query })).map(({ location }) =>
      described(client, location),
    );
  expect(await search('DIM')).toEqual(['fn-1-lamp.2.md:5 Fit the dimmer', 'fn-1-lamp.md:4 R2']);
  expect(await search('wor-17 spins')).toEqual(['fn-2-fan.md:3 R1']);
  expect(await search('')).toEqual(['fn-2-fan.md:1 Fan', 'fn-1-lamp.md:1 Lamp']);
});
