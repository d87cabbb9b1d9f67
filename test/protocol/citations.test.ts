import { expect, test } from 'vitest';
import type { Hover, Location, WorkspaceEdit } from 'vscode-languageserver';
import { EditorClient } from '../support/editor-client';
import { SPEC } from '../support/lamp';
import { Repo } from '../support/repo';

const JS = 'src/lamp.js';
const PY = 'test_lamp.py';

async function open(capabilities?: object): Promise<EditorClient> {
  const repo = Repo.of(`
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** Lamp turns on.
    - **R2:** Lamp dims.
    === ${JS}
    const R2 = dim(); // fn-1:R2
    === ${PY}
    def test_fn_1_r2():  # fn-1 R1–R2, fn-9 R2
    === .gitignore
    dist
    === dist/lamp.js
    // fn-1:R2, fn-1:R9`);
  repo.commit();
  return EditorClient.start(repo, { initialize: capabilities && { capabilities } });
}

const rename = (client: EditorClient) =>
  client.request<WorkspaceEdit>('textDocument/rename', { ...client.at(SPEC, 'R2'), newName: 'R7' });

test('source gets a hover and a definition on a citation, and nothing else', async () => {
  const client = await open();
  await client.open(JS);
  const ask = <Result>(method: string, file: string, around: string) =>
    client.request<Result>(`textDocument/${method}`, { ...client.at(file, around), newName: 'x' });
  for (const [file, around] of [
    [JS, 'fn-1:R‸2'],
    [JS, 'f‸n-1:R2'],
    [PY, 'fn_1_r‸2'],
  ] as const) {
    expect(JSON.stringify(await ask<Hover>('hover', file, around))).toContain('Lamp dims');
    expect(await ask<Location[]>('definition', file, around)).toMatchObject([
      { uri: client.uri(SPEC), range: { start: client.position(SPEC, 'R2') } },
    ]);
    for (const method of ['prepareRename', 'rename', 'documentHighlight'])
      expect(await ask(method, file, around)).toBeNull();
  }
  expect(await ask('hover', JS, 'const R‸2')).toBeNull();
  expect(await ask('hover', PY, 'fn-9 R‸2')).toBeNull();
});

test('references and rename reach saved, unsaved and new source, and no ignored file', async () => {
  const client = await open();
  await client.type(JS, 'const', '\uFEFF/* fn-1 R2 */ const');
  await client.open('dist/lamp.js');
  await client.request('textDocument/hover', client.at(SPEC, 'R2'));
  client.repo.write('new.rs', '\uFEFF// fn-1.1, R2\r\n');
  const places = await client.request<Location[]>('textDocument/references', {
    ...client.at(SPEC, 'R2'),
    context: { includeDeclaration: false },
  });
  expect(places.map(({ uri, range }) => `${client.fileOf(uri)} ${range.start.character}`)).toEqual([
    'new.rs 11',
    `${JS} 9`,
    `${JS} 41`,
    `${PY} 14`,
    `${PY} 31`,
  ]);

  client.repo.write('new.rs', '\n// fn-1.1, R2\n');
  await client.apply(await rename(client));
  expect([JS, PY, 'new.rs', 'dist/lamp.js'].map((file) => client.text(file))).toEqual([
    '\uFEFF/* fn-1 R7 */ const R2 = dim(); // fn-1:R7\n',
    'def test_fn_1_r7():  # fn-1 R1, R7, fn-9 R2\n',
    '\n// fn-1.1, R7\n',
    '// fn-1:R2, fn-1:R9\n',
  ]);
});

test('a doubtful citation is asked about, and a number that source cites is not free', async () => {
  const text = 'import fn_1_r2\n# Unlike fn-1 R1, R2 needs a switch.\n';
  const asking = await open({
    workspace: { workspaceEdit: { documentChanges: true, changeAnnotationSupport: {} } },
  });
  asking.repo.write('a.py', text);
  expect(Object.keys((await rename(asking)).changeAnnotations ?? {})).toEqual([
    'Sure changes',
    'May be in the name of a file, which keeps its name',
    'May not belong to fn-1-lamp',
  ]);

  const plain = await open();
  plain.repo.write('a.py', text);
  await expect(rename(plain)).rejects.toThrow('a.py:2 (May not belong');
  plain.repo.write('a.py', '# fn-1 R7\n');
  await expect(rename(plain)).rejects.toThrow('R7 is in use');
});

test('findings follow typing in source and in the spec, also in files that are not open', async () => {
  const client = await open();
  await client.open('dist/lamp.js');
  await client.type(JS, 'fn-1:R2', 'fn-1:R5');
  await client.expectRules(JS, ['citation-unknown']);
  await client.close(JS);
  await client.expectRules(JS, []);
  await client.type(SPEC, 'Lamp dims.', 'SUPERSEDED by R1');
  await client.expectRules(PY, ['citation-retired', 'citation-retired']);
  await client.close(SPEC);
  await client.expectRules(PY, []);
  expect(client.diagnostics('dist/lamp.js')).toEqual([]);
});
