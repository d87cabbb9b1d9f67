import { expect, test } from 'vitest';
import type { Row, Summary } from '../../core/views/row';
import { EditorClient } from '../support/editor-client';
import { KIRO, OPENSPEC, SPEC_KIT } from '../support/format-projects';
import { anchor, LAMP, SPEC, TASK_1 } from '../support/lamp';
import { Repo } from '../support/repo';

const summaryOf = (client: EditorClient) => client.request<Summary>('specrill/summary', {});

test.each(Object.entries({ flow: LAMP, KIRO, SPEC_KIT, OPENSPEC }))(
  'a subfolder of a %s project shows the project',
  async (_name, fixture) => {
    const repo = Repo.of(fixture).write('src/deep/a.ts', '');
    const client = await EditorClient.start(repo, { folders: ['src/deep'] });
    expect(await summaryOf(client)).toMatchObject({ roots: [repo.root], uses: { hasSpecs: true } });
  },
);

/** A project with a question, a fault and a citation, and a work tree of it at `folder`. */
function withWorkTree(folder: string): Repo {
  const repo = Repo.of(LAMP).edit(TASK_1, 'R1', 'R1, R9').write('src/a.ts', '// fn-1 R2\n');
  repo.write(
    SPEC,
    `${repo.read(SPEC)}\n## Open Questions\n${anchor('q1', 'open')}\n- Which bulb?\n`,
  );
  repo.commit();
  repo.git('worktree', 'add', '-q', '-b', 'other', folder);
  return repo;
}

test.each(['work/other', '.worktrees/other'])('a work tree at %s counts once', async (folder) => {
  const repo = withWorkTree(folder);
  const client = await EditorClient.start(repo);
  async function expectOnce() {
    await client.expectRules(TASK_1, ['satisfies-unknown']);
    expect(await summaryOf(client)).toMatchObject({ roots: [repo.root], waiting: 1 });
    for (const list of ['specs', 'questions'])
      expect(await client.request<Row[]>('specrill/list', { list })).toHaveLength(1);
    const citing = async () =>
      (
        await client.request<{ uri: string }[]>('textDocument/references', {
          ...client.at(SPEC, 'R2'),
          context: { includeDeclaration: false },
        })
      ).flatMap(({ uri }) => (uri.endsWith('.ts') ? client.fileOf(uri) : []));
    await expect.poll(citing).toEqual(['src/a.ts']);
  }
  await expectOnce();

  // Its files are still served while they are open.
  const [spec, task] = [`${folder}/${SPEC}`, `${folder}/${TASK_1}`];
  await client.open(spec);
  await client.expectRules(spec, ['question-open']);
  await expectOnce();
  expect(client.diagnostics(task)).toEqual([]);
  const within = { root: repo.path(folder) };
  expect(await client.request('specrill/list', { list: 'tasks', within })).toHaveLength(2);
  await client.open(task);
  await client.expectRules(task, ['satisfies-unknown']);
  await client.close(task);
  await client.expectRules(task, []);
});

test('a work tree is shown when it is a folder of the workspace, or alone has the project', async () => {
  const repo = withWorkTree('work/other');
  const client = await EditorClient.start(repo, { folders: ['.', 'work/other'] });
  expect((await summaryOf(client)).roots).toEqual([repo.root, repo.path('work/other')]);

  const alone = await EditorClient.start(repo.remove('.flow'));
  expect((await summaryOf(alone)).roots).toEqual([repo.path('work/other')]);
});
