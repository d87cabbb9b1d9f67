import { expect, test } from 'vitest';
import type { CodeAction, WorkspaceEdit } from 'vscode-languageserver';
import { EditorClient } from '../support/editor-client';
import { SPEC } from '../support/lamp';
import { Repo } from '../support/repo';

const WITH_PREVIEW = {
  workspace: { workspaceEdit: { documentChanges: true, changeAnnotationSupport: {} } },
};
const WITH_RESOLVE = {
  ...WITH_PREVIEW,
  textDocument: { codeAction: { dataSupport: true, resolveSupport: { properties: ['edit'] } } },
};

async function open(capabilities?: object, flags = ''): Promise<EditorClient> {
  const repo = Repo.of(`
    === specs/fn-1-lamp.md ${flags}
    ## Acceptance Criteria
    - **R1:** Lamp turns on.
    - **R3:** Lamp dims.

    ## Notes
    See R3. Logs go to Cloudflare R3.`);
  repo.commit();
  return EditorClient.start(repo, { initialize: capabilities && { capabilities } });
}

const rename = (client: EditorClient, id: string) =>
  client.request<WorkspaceEdit>('textDocument/rename', { ...client.at(SPEC, id), newName: 'R7' });

/** Each edit's line, and what the editor is to ask about it. */
const questions = ({ documentChanges = [], changeAnnotations = {} }: WorkspaceEdit = {}) =>
  documentChanges
    .flatMap((change) => ('edits' in change ? change.edits : []))
    .map((edit) => {
      const note = 'annotationId' in edit ? changeAnnotations[edit.annotationId ?? ''] : undefined;
      return `${edit.range.start.line + 1} ${note?.needsConfirmation ? note.label : 'sure'}`;
    });

const ASKED = ['3 sure', '6 sure', '6 May be the name of a product, not a criterion'];

const findAction = async (client: EditorClient, kind: RegExp) =>
  (await client.actions(SPEC, 'R3')).find(({ title }) => kind.test(title));

test('a doubtful edit needs confirmation, in a rename and in a quick fix', async () => {
  const client = await open(WITH_PREVIEW);
  expect(questions(await rename(client, 'R3'))).toEqual(ASKED);
  const fix = await findAction(client, /^Close the gap/);
  expect(questions(fix?.edit).sort()).toEqual(ASKED.toSorted());
  expect(fix?.isPreferred).toBe(false);
  expect(await rename(client, 'R1')).not.toHaveProperty('changeAnnotations');
});

test('without a preview, the rename is refused with the places, and the fix is not offered', async () => {
  const client = await open();
  await expect(rename(client, 'R3')).rejects.toThrow(`${SPEC}:6 (May be the name of a product`);
  expect(await findAction(client, /^Close the gap/)).toBeUndefined();
  expect(await findAction(client, /^Ignore rid-gap/)).toBeDefined();
  expect(questions(await rename(client, 'R1'))).toEqual(['2 sure']);
});

test('a retirement is planned once it is chosen, and needs a preview for its doubts', async () => {
  const client = await open(WITH_RESOLVE, '(reviewed)');
  const offered = await findAction(client, /^Retire R3/);
  expect(offered).not.toHaveProperty('edit');
  const { edit } = await client.request<CodeAction>('codeAction/resolve', offered ?? {});
  expect(questions(edit)).toEqual(['3 sure', ...ASKED]);
  expect(await findAction(await open(undefined, '(reviewed)'), /^Retire/)).toBeUndefined();
});
