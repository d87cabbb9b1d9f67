import { expect } from 'vitest';
import { photograph } from './window';
import { exampleRepo, journey } from './workbench';

journey(
  'a newcomer sees only what the project uses, and gets specrill in the terminal',
  async (open) => {
    const settings = { 'terminal.integrated.gpuAcceleration': 'off' };
    const editor = await open(exampleRepo(), {
      file: '.flow/specs/fn-1-reservations.md',
      settings,
      // Or the shell would write to a home folder that is being removed.
      env: { HISTFILE: '/dev/null' },
    });
    const { page } = editor;
    await editor.showSidebar();
    await editor.row('Reserve a tool');
    expect(await page.locator('.sidebar .pane-header .title').allTextContents()).toEqual([
      'Specs',
      'Inbox',
    ]);

    const offered = async (words: string) => {
      await page.keyboard.press('F1');
      await editor.input.fill(`>Specrill: ${words}`);
      await editor.see('.quick-input-list .monaco-list-row', 'Specrill');
      const rows = await page.locator('.quick-input-list .monaco-list-row').allTextContents();
      await page.keyboard.press('Escape');
      return rows.join('\n');
    };
    await expect.poll(() => offered('Tracker')).toMatch(/^(?![^]*Sync with)[^]*Set Up Tracker/);
    await expect.poll(() => offered('Run')).toMatch(/^(?![^]*Cancel Run)[^]*Open Guarded Run/);

    await editor.command('Specrill: Check Setup (Doctor)');
    const preview = page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
    await preview.getByRole('cell', { name: 'with 2 specs' }).waitFor();
    await preview.getByRole('cell', { name: 'Agents need it' }).waitFor();
    await editor.command('Specrill: Add CLI to Terminal PATH');
    await editor.see('.notification-toast', 'New terminals');
    await editor.command('Specrill: Check Setup (Doctor)');
    await preview.getByRole('cell', { name: "PATH of the editor's terminals" }).waitFor();
    await editor.command('Terminal: Create New Terminal');
    await editor.see('.xterm-rows', /[$#]/);
    await page.locator('.terminal-wrapper.active .xterm').click();
    await page.keyboard.type('specrill check\n');
    await editor.see('.xterm-rows', /2\serrors,\s1\swarning/);
    await photograph(page, 'newcomer');
  },
);
