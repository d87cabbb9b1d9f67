import { expect } from 'vitest';
import { cloneBundle, describeCorpus } from '../support/corpus';
import { isThorough } from '../support/isolate';
import { Repo } from '../support/repo';
import { photograph } from './window';
import { journey } from './workbench';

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
