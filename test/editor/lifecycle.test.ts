import fs from 'node:fs';
import { expect } from 'vitest';
import { LAMP_SPEC, SPEC } from '../support/lamp';
import { Repo } from '../support/repo';
import { photograph } from './window';
import { journey } from './workbench';

journey('a spec is started without a plan, retired and reopened', async (open) => {
  const repo = Repo.of(LAMP_SPEC);
  repo.commit();
  const shown = () => repo.must('show', 'fn-1');
  const editor = await open(repo, { file: SPEC });
  await editor.see('.statusbar-item', 'Next: plan fn-1');
  await editor.clickLens('Start without a plan');
  await expect
    .poll(shown, { timeout: 60_000 })
    .toMatchObject({ no_plan: true, tasks: [{ status: 'in_progress' }] });

  await editor.command('Specrill: Retire Spec');
  await editor.pick('fn-1');
  await editor.pick('Moot');
  await expect
    .poll(shown, { timeout: 60_000 })
    .toMatchObject({ retired: { reason: 'moot' }, tasks: [{ status: 'retired' }] });

  await editor.command('Specrill: Reopen Spec');
  await editor.pick('fn-1');
  await expect.poll(shown, { timeout: 60_000 }).toMatchObject({ status: 'open' });
});

journey('Do Next Step leads from a blank spec to an agent at work on its branch', async (open) => {
  const repo = Repo.of();
  repo.must('init');
  repo.must('spec', 'create', '--title', 'Lamp');
  const agent = new Repo().write('agent', '#!/bin/sh\nprintf %s "$2" > "$1"\n');
  fs.chmodSync(agent.path('agent'), 0o755);
  const prompt = () => agent.has('prompt') && agent.read('prompt');
  const settings = { 'specrill.agent.command': [agent.path('agent'), agent.path('prompt')] };
  // code-server drops a machine's setting from the user's file once a task has run.
  repo.write('.vscode/settings.json', JSON.stringify(settings)).commit();
  const editor = await open(repo);
  await editor.showSidebar();

  await (await editor.see('.statusbar-item', 'Next: write fn-1')).click();
  const goal =
    repo
      .read(SPEC)
      .split('\n')
      .findIndex((line) => line.startsWith('## Goal')) + 1;
  await editor.see('.statusbar-item', `Ln ${goal}, Col 1`);
  await (await editor.see('.notification-toast .monaco-button', 'Hand to Agent')).click();
  await expect.poll(prompt).toMatch(/^Do this step of fn-1-lamp: .*needs a goal/);

  repo.must('spec', 'add-criterion', 'fn-1', 'Lamp turns on.');
  repo.must('task', 'create', '--spec', 'fn-1', '--title', 'Wire it', '--satisfies', 'R1');
  await (await editor.row('Next: branch for fn-1')).click();
  await editor.see('.monaco-dialog-box', 'git switch --create fn-1-lamp');
  await (await editor.see('.monaco-dialog-box .monaco-button', 'Run')).click();
  await editor.row('Next: work on fn-1.1');
  expect(repo.git('branch', '--show-current')).toBe('fn-1-lamp');
  await photograph(editor.page, 'next-step');

  await editor.command('Specrill: Do Next Step');
  await expect.poll(prompt).toMatch(/^Carry out task fn-1-lamp\.1/);
  expect(await editor.page.locator('.notification-toast .codicon-warning').count()).toBe(0);
});
