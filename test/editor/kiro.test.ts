import { expect } from 'vitest';
import { Repo } from '../support/repo';
import { photograph } from './window';
import { journey } from './workbench';

const LIST = '.kiro/specs/loans/requirements.md';
const TASKS = '.kiro/specs/loans/tasks.md';

const FILES = `=== ${LIST}
### Requirement 1: Loans

#### Acceptance Criteria

1. A member can borrow a tool.
2. Overdue loans send one reminder.
=== ${TASKS}
- [ ] 1. Lend tools
  - _Requirements: 1.1_
- [ ] 2. Send reminders
  - _Requirements: 1.2_
`;

journey('Kiro citations follow a criterion that is inserted or deleted', async (open) => {
  const repo = Repo.of(FILES);
  repo.commit();
  const editor = await open(repo, { file: LIST, settings: { 'editor.hover.above': false } });
  const { page } = editor;
  const errors = () => page.locator('.squiggly-error').count();
  const expectSaved = async (last: string, cited: string[]) => {
    // Save All leaves out an edited file until its tab has opened.
    const save = async () => {
      await editor.command('File: Save All');
      return [
        repo.read(LIST).trim().split('\n').at(-1),
        repo.read(TASKS).match(/1\.\d|\(deleted\)/g),
      ];
    };
    await expect.poll(save, { interval: 500 }).toEqual([last, cited]);
  };

  await editor.goTo(6, 2);
  await page.keyboard.insertText('. Staff can block repairs.\n3');
  await expect.poll(errors).toBe(1);
  await editor.goTo(7, 1);
  await editor.command('Show or Focus Hover');
  await editor.see('.monaco-hover', /This was 1\.2 and is now 1\.3\. 1 citation in tasks\.md/);
  await editor.see('.monaco-hover', 'Quick Fix');
  await photograph(page, 'kiro-stale');
  await page.keyboard.press('Escape');
  await page.keyboard.press('Control+.');
  await editor.see('.action-widget .monaco-list-row.focused', 'Move the citations with their text');
  await page.keyboard.press('Enter');
  await expect.poll(errors).toBe(0);
  await expectSaved('3. Overdue loans send one reminder.', ['1.1', '1.3']);

  await editor.goTo(5, 5);
  await editor.command('Specrill: Insert Criterion');
  await editor.see('.view-line', /^1\..*New\scriterion/);
  await editor.see('.statusbar-item', '13 selected');
  await page.keyboard.insertText('Fees are shown first.');
  await editor.see('.view-line', /^1\.\W*1\.1\W+Fees\sare\sshown\sfirst\.(?!New)/);
  await expectSaved('4. Overdue loans send one reminder.', ['1.2', '1.4']);

  await editor.goTo(6, 5);
  await editor.command('Specrill: Delete Criterion');
  await editor.see('.view-line', /^3\..*Overdue/);
  await expectSaved('3. Overdue loans send one reminder.', ['(deleted)', '1.3']);
});
