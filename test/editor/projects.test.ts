import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { parseFixture } from '../support/fixture';
import { LAMP } from '../support/lamp';
import { Repo } from '../support/repo';
import { photograph } from './window';
import { journey } from './workbench';

const gated = (command: string) => JSON.stringify({ gates: { test: command } });

journey('each gate task names and runs its own project', async (open) => {
  const repo = Repo.of();
  const ran = new Repo();
  for (const [name, code] of Object.entries({ api: 0, web: 1 }))
    repo
      .writeAll(parseFixture(LAMP).files, name)
      .write(
        `${name}/.flow/specrill.json`,
        gated(`echo ${name} >> '${ran.path('log')}'; exit ${code}`),
      );
  const own = { label: 'Mine', type: 'specrill', gate: 'test', project: './web' };
  repo.write('.vscode/tasks.json', JSON.stringify({ version: '2.0.0', tasks: [own] })).commit();
  ran.write('log', '');
  const settings = { 'terminal.integrated.gpuAcceleration': 'off' };
  const editor = await open(repo, { settings });
  await editor.see('.statusbar-item', 'Next:');

  async function run(task: string, log: string): Promise<void> {
    await editor.command('Tasks: Run Task');
    await editor.pick('Show All Tasks');
    await editor.page.getByText('Show All Tasks').waitFor({ state: 'hidden' });
    await editor.pick(task);
    await expect.poll(() => ran.read('log')).toBe(log);
    await editor.see('.xterm-rows', /press\sany\skey/);
  }
  await run('gate test (web)', 'web\n');
  await editor.see('.xterm-rows', /exit\scode:\s1/);
  await run('gate test (api)', 'web\napi\n');
  await run('Mine', 'web\napi\nweb\n');
});

journey('a subfolder shows that it is loading, and then its project', async (open) => {
  const repo = Repo.of(LAMP).write('src/a.txt', '');
  repo.write('.flow/specrill.json', gated('touch ran')).commit();
  // The server cannot finish loading until git answers.
  const bin = new Repo();
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const wait = `while [ -e '${bin.path('hold')}' ]; do sleep 0.1; done`;
  bin.write('hold', '').write('git', `#!/bin/sh\n${wait}\nexec '${git}' "$@"\n`);
  fs.chmodSync(bin.path('git'), 0o755);
  const env = { PATH: [bin.root, process.env.PATH].join(path.delimiter) };
  const editor = await open(new Repo(repo.path('src')), { env });

  await editor.showSidebar({ widen: false });
  await editor.see('.sidebar .monaco-progress-container.active');
  const welcome = await editor.see('.sidebar .welcome-view-content');
  expect(await welcome.innerText()).toBe('Loading specs…');
  await photograph(editor.page, 'projects-loading');
  bin.remove('hold');
  await editor.row(/lamp/i);

  await editor.command('Tasks: Run Test Task');
  await editor.pick('gate test');
  await expect.poll(() => repo.has('ran')).toBe(true);
});
