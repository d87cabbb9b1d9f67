import { expect, test } from 'vitest';
import type { InlayHint, LocationLink, SymbolInformation } from 'vscode-languageserver';
import { EditorClient } from '../support/editor-client';
import { FORMATS, KIRO, OPENSPEC, SPEC_KIT } from '../support/formats';
import { Repo } from '../support/repo';

const OF_A_FILE = [
  'codeLens',
  'documentSymbol',
  'documentLink',
  'semanticTokens/full',
  'inlayHint',
];
const AT_A_CARET = ['hover', 'definition', 'references', 'documentHighlight', 'completion'];
const range = { start: { line: 0, character: 0 }, end: { line: 99, character: 0 } };

test('spec folders that appear while the server runs get every feature, and nothing of .flow/', async () => {
  const repo = Repo.of();
  const client = await EditorClient.start(repo, {
    initialize: { initializationOptions: { ownClient: true } },
  });
  expect(await client.request('workspace/symbol', { query: '' })).toEqual([]);
  repo.writeAll(FORMATS);
  await client.open(SPEC_KIT.tasks);
  await client.expectRules(SPEC_KIT.spec, ['question-open']);

  const answers: unknown[] = [];
  for (const file of FORMATS.keys())
    for (const feature of OF_A_FILE) {
      const textDocument = { uri: client.uri(file) };
      answers.push(await client.request(`textDocument/${feature}`, { textDocument, range }));
    }
  for (const [file, around] of [
    [KIRO.tasks, '1.1-‸1.3'],
    [SPEC_KIT.tasks, 'FR-‸001'],
    [OPENSPEC.delta, 'Ses‸sion'],
  ] as const) {
    const params = { ...client.at(file, around), context: { includeDeclaration: true } };
    for (const feature of AT_A_CARET) {
      const answer = await client.request(`textDocument/${feature}`, params);
      expect(answer, `${feature} in ${file}`).toBeTruthy();
      expect(answer, `${feature} in ${file}`).not.toEqual([]);
      answers.push(answer);
    }
    await expect(client.request('textDocument/prepareRename', params)).rejects.toThrow(
      'Rename does not work',
    );
  }
  const symbols = await client.request<SymbolInformation[]>('workspace/symbol', { query: 'lock' });
  expect(symbols.map(({ location }) => client.fileOf(location.uri))).toContain(KIRO.tasks);
  expect(JSON.stringify([answers, symbols])).not.toMatch(/frozen|R-ID|\.flow|startTask|newTask/i);

  const hints = await client.request<InlayHint[]>('textDocument/inlayHint', {
    textDocument: { uri: client.uri(KIRO.requirements) },
    range,
  });
  expect(hints[1]).toMatchObject({ label: '1.2', position: { line: 5, character: 2 } });

  repo.write('specs/003-ship/spec.md', '- **FR-001**: Ships.\n');
  const tasks = 'specs/003-ship/tasks.md';
  repo.write(tasks, '- [ ] T001 Ship (FR-002)\n');
  await client.expectRules(tasks, ['satisfies-unknown']);
  await client.open(tasks);
  const [fix] = await client.actions(tasks, 'FR-‸002');
  await client.apply(fix?.edit ?? {});
  await client.expectRules(tasks, []);
  const found = await client.request<LocationLink[]>(
    'textDocument/definition',
    client.at(tasks, 'FR-‸001'),
  );
  expect(JSON.stringify(found)).toContain(client.uri('specs/003-ship/spec.md'));
});
