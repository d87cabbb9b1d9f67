import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { OVERVIEW } from '../../core/protocol';
import { EditorClient } from '../support/editor-client';
import { SPEC_KIT } from '../support/format-projects';
import { parseFixture } from '../support/fixture';
import { LAMP, SPEC } from '../support/lamp';
import { Repo } from '../support/repo';
import { findProgram } from '../support/sandbox';

const initialize = { initializationOptions: { ownClient: true } };

const pageOf = async (client: EditorClient, folder = '.') =>
  (await client.request<{ html: string } | null>(OVERVIEW, { root: client.repo.path(folder) }))
    ?.html;

test('each project has its own name and page, which follows unsaved edits', async () => {
  const repo = Repo.of()
    .writeAll(parseFixture(LAMP).files, 'lamp/app')
    .writeAll(parseFixture(SPEC_KIT).files, 'feeds/app');
  repo.commit();
  const client = await EditorClient.start(repo, { folders: ['lamp/app', 'feeds/app'], initialize });
  await expect.poll(() => pageOf(client, 'feeds/app')).toMatch(/<h1>feeds\/app<.*005-feeds/);
  expect(await pageOf(client, 'lamp/app')).toMatch(/<h1>lamp\/app<.*2 criteria/);
  expect(await pageOf(client, 'lamp/app')).not.toContain('005-feeds');
  expect(await pageOf(client, 'gone')).toBeUndefined();

  await client.open(`lamp/app/${SPEC}`);
  await client.type(`lamp/app/${SPEC}`, 'Lamp dims.', 'Lamp dims.\n- **R3:** Lamp hums.');
  expect(await pageOf(client, 'lamp/app')).toContain('3 criteria');
});

test('the page does not wait for slow steps, and has them once they are known', async () => {
  // Only the steps ask where each branch is checked out. This git holds that call until it is let go.
  const tools = new Repo();
  const hold = `while [ -d "${tools.root}" ] && [ ! -e "${tools.path('go')}" ]; do node -e 'setTimeout(() => 0, 50)'; done`;
  const git = findProgram('git', process.env.PATH) ?? 'git';
  tools.write(
    'git',
    `#!/bin/sh\ncase "$*" in *worktreepath*) ${hold};; esac\nexec "${git}" "$@"\n`,
  );
  fs.chmodSync(tools.path('git'), 0o755);
  const repo = Repo.of(LAMP);
  repo.commit();
  const env = { PATH: `${tools.root}${path.delimiter}${process.env.PATH ?? ''}` };
  const client = await EditorClient.start(repo, { initialize, env });
  await expect.poll(() => pageOf(client)).toContain('2 criteria');
  expect(await pageOf(client)).not.toContain('doNextStep');

  tools.write('go', '');
  await expect.poll(() => pageOf(client)).toContain('doNextStep');
});
