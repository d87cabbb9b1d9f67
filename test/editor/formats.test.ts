import fs from 'node:fs';
import { expect } from 'vitest';
import { parseFixture } from '../support/fixture';
import { KIRO, KIRO_TASKS, OPENSPEC, SPEC_KIT } from '../support/format-projects';
import { Repo } from '../support/repo';
import { photograph } from './window';
import { journey } from './workbench';

journey('other formats wake the extension, and a task is handed over and ticked', async (open) => {
  const repo = Repo.of('=== specs/001-api/spec.md\n# The API\n');
  const agent = new Repo().write('agent', '#!/bin/sh\nprintf %s "$2" > "$1"\n');
  fs.chmodSync(agent.path('agent'), 0o755);
  const settings = {
    'specrill.agent.command': [agent.path('agent'), agent.path('prompt')],
    // The agent's terminal moves the focus when it ends.
    'workbench.quickOpen.closeOnFocusLost': false,
  };
  const editor = await open(repo, { file: 'specs/001-api/spec.md', settings });
  const { page } = editor;
  await editor.showSidebar();
  await editor.see('.welcome-view .monaco-button', 'Initialise Project');
  expect(await page.locator('.statusbar-item[id*="specrill"]').count()).toBe(0);

  repo.remove('specs').writeAll(parseFixture(KIRO + SPEC_KIT + OPENSPEC).files);
  const before = repo.read(KIRO_TASKS);
  await editor.row(/1\.3 Send reminders.*next/);
  await editor.row(/005-feeds.*Spec Kit/);
  await (await editor.see('.statusbar-item[id*="specrill"]', 'Next: work on loans.1.3')).click();
  const prompt = () => agent.has('prompt') && agent.read('prompt');
  await expect.poll(prompt).toMatch(/^Carry out task loans\.1\.3.*Overdue loans send one/s);
  await editor.command('Specrill: Hand Task to Agent');
  await editor.pick('Charge for losses');
  await expect.poll(prompt).toMatch(/^Carry out task loans\.2.*tool is charged/s);
  expect(repo.read(KIRO_TASKS)).toBe(before);

  await editor.rowAction(/loans.*Kiro/, 'Show Spec Lens');
  await editor.see('.tab.active', /loans/);
  await editor.rowAction('Send reminders', 'Mark Task Done');
  await editor.row(/Charge for losses.*next/);
  expect(repo.read(KIRO_TASKS)).toBe(before.replace('[ ] 1.3', '[x] 1.3'));
  await editor.command('Specrill: Reset Task');
  await editor.pick('Send reminders');
  await editor.row(/Send reminders.*next/);
  await photograph(page, 'formats');
  expect(repo.read(KIRO_TASKS)).toBe(before);
  expect(repo.has('.flow')).toBe(false);
});
