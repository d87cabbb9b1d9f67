import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { URI, Utils } from 'vscode-uri';
import { KIRO, OPENSPEC, SPEC_KIT } from '../support/format-projects';
import { LAMP } from '../support/lamp';
import { Repo } from '../support/repo';

// The extension starts the server for the folders in which the server would find a project.

/** An editor with this folder open and no file in it, on the real disk. */
async function wakesIn(folder: string): Promise<boolean> {
  vi.resetModules();
  vi.doMock('vscode', () => ({
    Uri: Utils,
    workspace: {
      workspaceFolders: [{ uri: URI.file(folder) }],
      textDocuments: [],
      findFiles: () => Promise.resolve([]),
      fs: {
        stat: ({ fsPath }: URI) => fs.promises.stat(fsPath),
        readFile: ({ fsPath }: URI) => fs.promises.readFile(fsPath),
        readDirectory: async ({ fsPath }: URI) =>
          (await fs.promises.readdir(fsPath)).map((name) => [name]),
      },
    },
  }));
  return (await import('../../client/projects')).hasProject();
}

test.each(Object.entries({ flow: LAMP, KIRO, SPEC_KIT, OPENSPEC }))(
  'the extension wakes in a subfolder of a %s project',
  async (_name, fixture) => {
    expect(await wakesIn(Repo.of(fixture).path('src/deep'))).toBe(true);
  },
);

test('it sleeps below a specs folder of another kind', async () => {
  const repo = Repo.of().write('specs/001-wire/spec.md', '# A wire protocol\n');
  expect(await wakesIn(repo.path('src'))).toBe(false);
});
