import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { CodeLens } from 'vscode-languageserver/node';
import { openGit } from '../../core/host/git';
import { CHANGED, UNSAVED } from '../../core/protocol';
import type { Row } from '../../core/views/row';
import { layoutOf } from '../../core/workspace/layout';
import { LiveProject } from '../../server/live-project';
import { EditorClient } from '../support/editor-client';
import { SPEC } from '../support/lamp';
import type { Repo } from '../support/repo';
import { answerOf, finding, RECEIPT, Reviewer, workedLamp } from '../support/reviewer';

const DIM = 'src/dim.ts';

const start = (repo: Repo) =>
  EditorClient.start(repo, { initialize: { initializationOptions: { ownClient: true } } });

const rows = (client: EditorClient, ...path: string[]) =>
  client.request<Row[]>('specrill/rows', {
    view: 'receipts',
    path: [client.repo.root, 'fn-1-lamp', ...path],
  });

function shipped(): Repo {
  const repo = workedLamp();
  new Reviewer().review(repo);
  return repo;
}

test('a write to any source file makes a pass stale, and the editor is told', async () => {
  const repo = shipped();
  const client = await start(repo);
  const told = () => client.notifications.filter(({ method }) => method === CHANGED).length;
  const becomes = async (word: string, write: () => unknown) => {
    const before = told();
    write();
    await expect.poll(async () => (await rows(client))[0]?.description).toContain(`SHIP · ${word}`);
    await expect.poll(told).toBeGreaterThan(before);
  };
  await becomes('current', () => undefined);
  await becomes('stale', () => repo.edit(DIM, '- 1', '- 2'));
  await becomes('current', () => repo.edit(DIM, '- 2', '- 1'));
  await becomes('stale', () => repo.write('lib/new/a.ts', ''));
  await becomes('current', () => repo.remove('lib/new/a.ts'));
  await becomes('stale', () => repo.write('lib/new/b.ts', ''));
  await becomes('current', () => repo.remove('lib'));
  await becomes('stale', () => repo.remove(DIM));
});

test.for([0, 2100])('with %i more folders, writes cause no scan and few looks', async (folders) => {
  const repo = shipped();
  for (let index = 0; index < folders; index++) fs.mkdirSync(repo.path(`src/${index}`));
  const listener = {
    changed: vi.fn(),
    sourceChanged: vi.fn(),
    citationsChanged: vi.fn(),
    moved: vi.fn(),
    failed: vi.fn(),
  };
  const live = new LiveProject(layoutOf(repo.root, {}), openGit(repo.root), listener);
  onTestFinished(() => live.dispose());
  await live.whenLoaded(SPEC);
  await live.evidence.facts();
  await expect.poll(() => listener.sourceChanged).toHaveBeenCalled();
  await live.refresh();
  for (const mock of Object.values(listener)) mock.mockClear();

  for (let index = 0; index < 200; index++) await fs.promises.writeFile(repo.path(DIM), `${index}`);
  await expect.poll(async () => (await live.evidence.facts()).tree.dirty).toEqual([DIM]);
  expect(listener.sourceChanged.mock.calls.length).toBeLessThan(20);
  expect([listener.changed.mock.calls, listener.failed.mock.calls]).toEqual([[], []]);
});

test('the code lens and the spec lens say when a review has gone stale', async () => {
  const repo = workedLamp();
  for (const task of ['fn-1.1', 'fn-1.2']) repo.must('done', task, '--force');
  repo.commit();
  for (const kind of ['plan', 'completion']) new Reviewer().review(repo, [kind, 'fn-1']);
  const client = await start(repo);
  const stale = async () =>
    (
      await client.request<CodeLens[]>('textDocument/codeLens', {
        textDocument: { uri: client.uri(SPEC) },
      })
    ).flatMap(({ command }) => /^(\w+) review is stale/.exec(command?.title ?? '')?.[1] ?? []);
  const chip = async () =>
    /class="([^"]*)">plan review: (\w+)/
      .exec(
        (
          await client.request<{ html: string }>('specrill/lens', {
            root: repo.root,
            spec: 'fn-1-lamp',
          })
        ).html,
      )
      ?.slice(1)
      .join(' ');
  expect([await stale(), await chip()]).toEqual([[], 'chip good ship']);
  repo.edit(DIM, '- 1', '- 2');
  await expect.poll(stale).toEqual(['Completion']);
  repo.edit(SPEC, 'Lamp dims.', 'Lamp dims slowly.');
  await expect.poll(stale).toEqual(['Plan', 'Completion']);
  expect(await chip()).toBe('chip warning stale');
});

test('a finding stays on its code: on disk, after a restart, and as it is typed', async () => {
  const repo = workedLamp();
  new Reviewer({ answer: answerOf('NEEDS_WORK', { findings: [finding()] }) }).review(repo);
  const isOn = async (client: EditorClient, line: number) => {
    await expect
      .poll(() => client.diagnostics(DIM).map(({ range }) => range))
      .toEqual([{ start: { line, character: 2 }, end: { line, character: 19 } }]);
    expect((await rows(client, RECEIPT))[0]?.destination?.line).toBe(line);
  };
  const first = await start(repo);
  await isOn(first, 1);
  repo.write(DIM, `// One\n// Two\n${repo.read(DIM)}`);
  await isOn(first, 3);

  const client = await start(repo);
  await isOn(client, 3);
  await client.type(DIM, '// One', '// Zero\n// One');
  await isOn(client, 4);
  await client.type(DIM, '// Zero', '// Less\n// Zero');
  await client.type(DIM, 'level - 1', 'level - 9');
  await isOn(client, 5);
  await client.close(DIM);
  await isOn(client, 3);

  const unsaved = (text: string | null) =>
    client.connection.sendNotification(UNSAVED, { uri: client.uri(DIM), text });
  await unsaved(`\n\n\n${repo.read(DIM)}`);
  await isOn(client, 6);
  await unsaved(null);
  await isOn(client, 3);
});
