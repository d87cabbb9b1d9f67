import fs from 'node:fs';
import { expect } from 'vitest';
import { cloneBundle, describeCorpus } from '../support/corpus';
import { isThorough } from '../support/isolate';
import { Repo } from '../support/repo';
import { photograph } from './window';
import { exampleRepo, journey } from './workbench';

journey('from an empty repository to a closed spec, by commands alone', async (open) => {
  const repo = Repo.of();
  const editor = await open(repo);
  const { page } = editor;
  await editor.showSidebar();
  await (await editor.see('.welcome-view .monaco-button', 'Initialise Project')).click();
  await (await editor.see('.welcome-view .monaco-button', 'New Spec')).click();
  await editor.answer('What is the feature', 'Desk lamp');
  await editor.see('.tab.active', 'fn-1-desk-lamp.md');

  await editor.goTo(5, 1);
  await page.keyboard.type('Light the desk.');
  await editor.clickLens('Add criterion');
  await (await editor.see('.monaco-dialog-box .monaco-button', 'Save and continue')).click();
  await editor.answer('R1: what must be true', 'Lamp turns on.');
  await editor.see('.view-line', /R1:\*\*\sLamp/);

  await editor.command('Specrill: Ask a Question');
  await editor.pick('Desk lamp');
  await editor.answer('Enter the question', 'Which bulb?');
  await editor.see('.activitybar .badge-content', /^1$/);
  await editor.rowAction('Which bulb?', 'Answer a Question');
  await editor.answer('Which bulb?', 'LED.');
  await editor.see('.welcome-view', 'The inbox is empty');

  await editor.command('Specrill: New Task');
  await editor.pick('Desk lamp');
  await editor.answer('What has to be done', 'Wire the switch');
  await editor.pick('R1 Lamp turns on');
  await page.keyboard.press('Enter');
  await editor.row(/Wire the switch.*next/);
  await editor.command('Specrill: Close Spec');
  await editor.pick('Desk lamp');
  await editor.see('.notification-toast', /has unfinished tasks.*Finish them first/);

  await editor.clickLens('Start');
  await editor.see('.statusbar-item', 'fn-1.1 Wire the switch');
  await editor.clickLens('Done');
  await editor.answer('What was done', 'Wired.');
  await editor.answer('Which test', 'npm test');
  await editor.row(/1\/1 · fn-1 Desk lamp/);
  await editor.command('Specrill: Close Spec');
  await editor.pick('Desk lamp');
  await editor.row(/Closed.*1 spec/);

  expect(repo.json('coverage')).toMatchObject({
    specs: [{ criteria: [{ id: 'R1', state: 'done' }] }],
  });
  expect(repo.read('.flow/specs/fn-1-desk-lamp.md')).toMatch(/Light the desk.*status=answered/s);
  expect(repo.rules()).toEqual([]);
});

journey(
  'a second work tree and a verdict show live, and a task is handed to an agent',
  async (open) => {
    const repo = exampleRepo();
    const agent = new Repo().write('agent', '#!/bin/sh\nprintf %s "$2" > "$1"\n');
    fs.chmodSync(agent.path('agent'), 0o755);
    const settings = { 'specrill.agent.command': [agent.path('agent'), agent.path('prompt')] };
    const editor = await open(repo, { file: '.flow/specs/fn-1-reservations.md', settings });
    await editor.showSidebar();
    await editor.row(/Lapse uncollected.*next/);

    const other = repo.worktree('agent');
    other.run(['start', 'fn-1.2'], { env: { FLOW_ACTOR: 'night-agent' } });
    await editor.row(/Lapse uncollected.*in progress · night-agent/);
    other.run(['verdict', 'record'], {
      input: 'PILOT_VERDICT=ADVANCED spec=fn-1-reservations stage=work reason="claimed task 2"\n',
    });
    const status = await editor.see('.statusbar-item', 'pilot: ADVANCED · fn-1');
    await editor.see('.codelens-decoration', 'in-progress');
    await photograph(editor.page, 'sidebar');
    await status.click();
    await editor.pick('claimed task 2');

    await editor.rowAction('Cancel a reservation', 'Hand Task to Agent');
    await expect
      .poll(() => agent.has('prompt') && agent.read('prompt'))
      .toMatch(/^Carry out task fn-1-reservations\.3.*Add the button/s);
    expect(repo.must('show', 'fn-1.3')).toMatchObject({ status: 'in_progress' });
  },
);

describeCorpus('the views on flow-next', () => {
  for (const theme of isThorough ? ['Light', 'Dark'] : ['Dark']) {
    journey(`in a ${theme} theme`, async (open) => {
      const editor = await open(cloneBundle('flow-next'), {
        settings: { 'workbench.colorTheme': `Default ${theme} Modern` },
      });
      await editor.showSidebar();
      await editor.row(/Review of fn-136\.1.*SHIP/);
      await editor.command('Specrill: Search Specs');
      await editor.answer('Words to find', 'fn-190 importable bytecode');
      // The only row of its list, so the search has taken effect.
      await editor.see('.sidebar .monaco-list-row[aria-setsize="1"]', 'fn-190 ');
      await (await editor.row(/R1 The main CLI path/)).click();
      await editor.see('.codelens-decoration', 'planned');
      await photograph(editor.page, `flow-next-${theme}`);
    });
  }
});
