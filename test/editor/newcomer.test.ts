import fs from 'node:fs';
import { expect, inject } from 'vitest';
import { Repo } from '../support/repo';
import { findProcess, photograph } from './window';
import { exampleRepo, journey, type Workbench } from './workbench';

const SPEC = '.flow/specs/fn-1-reservations.md';

journey(
  'a newcomer sets up the example, mends a renumbering, and loses nothing when the server is killed',
  async (open) => {
    const repo = new Repo(new Repo().path('Bücher 工具 (neu)'));
    fs.renameSync(exampleRepo().root, repo.root);
    const editor = await open(repo, {
      file: SPEC,
      settings: {
        'terminal.integrated.gpuAcceleration': 'off',
        'editor.hover.above': false,
        'workbench.colorTheme': 'Default Dark Modern',
      },
      // Or the shell would write to a home folder that is being removed.
      env: { HISTFILE: '/dev/null' },
    });
    await seeOnlyWhatIsUsed(editor);
    await getTheCliInTheTerminal(editor);
    await takeTheCliOffThePath(editor);
    await setUpAnAgent(editor, repo);
    await readTheLog(editor);
    await renumberFixAndUndo(editor);
    await killTheServer(editor, repo);
  },
);

async function seeOnlyWhatIsUsed(editor: Workbench): Promise<void> {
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
}

async function getTheCliInTheTerminal(editor: Workbench): Promise<void> {
  const { page } = editor;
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
}

async function takeTheCliOffThePath(editor: Workbench): Promise<void> {
  await editor.command('Terminal: Kill All Terminals');
  await editor.command('Specrill: Remove CLI from Terminal PATH');
  await editor.see('.statusbar-item', 'no longer have the specrill command');
  await editor.command('Terminal: Create New Terminal');
  await editor.see('.xterm-rows', /[$#]/);
  await editor.page.locator('.terminal-wrapper.active .xterm').click();
  await editor.page.keyboard.type('specrill check\n');
  await editor.see('.xterm-rows', /specrill:.*not\sfound|not\sfound:\sspecrill/);
}

async function setUpAnAgent(editor: Workbench, repo: Repo): Promise<void> {
  await editor.command('Specrill: Set Up Agent Hooks and MCP');
  await editor.pick('Claude Code');
  await editor.see('.notification-toast', '.mcp.json');
  expect(JSON.parse(repo.read('.mcp.json'))).toHaveProperty('mcpServers.specrill');
  expect(JSON.parse(repo.read('.claude/settings.json'))).toHaveProperty('hooks.PreToolUse');
}

async function readTheLog(editor: Workbench): Promise<void> {
  await editor.command('Specrill: Show Log');
  await editor.see('.output-view .view-line', /Running\scommand\sspecrill\.setUpHost/);
  await editor.command('Notifications: Clear All Notifications');
  await editor.page.keyboard.press('Control+j');
}

/** Leaves the renumbering in the editor, unsaved. */
async function renumberFixAndUndo(editor: Workbench): Promise<void> {
  await editor.show(SPEC);
  const { page } = editor;
  const errors = () => page.locator('.squiggly-error').count();
  await editor.see('.squiggly-warning');
  expect(await errors()).toBe(0);

  await editor.goTo(11, 7);
  await page.keyboard.press('Backspace');
  await page.keyboard.insertText('3:** Staff can block a tool for repairs.\n- **R5');
  await expect.poll(errors).toBe(1);
  await editor.goTo(12, 6);
  await editor.command('Show or Focus Hover');
  await editor.see(
    '.monaco-hover',
    /R3 was renumbered to R5.*Task fn-1-reservations\.2 satisfies R3/,
  );
  await editor.see('.monaco-hover', 'Quick Fix');
  await photograph(page, 'renumbered');

  await page.keyboard.press('Escape');
  await page.keyboard.press('Control+.');
  await editor.see('.action-widget .monaco-list-row.focused', 'Restore the frozen numbers');
  await page.keyboard.press('Enter');
  await expect.poll(errors).toBe(0);
  await editor.see('.view-line', /R3:\*\*\sA\sreservation\slapses/);

  await page.keyboard.press('Control+z');
  await expect.poll(errors).toBe(1);
}

/** Diagnostics and views come back by themselves. */
async function killTheServer(editor: Workbench, repo: Repo): Promise<void> {
  const errors = () => editor.page.locator('.squiggly-error').count();
  await editor.row('fn-2');

  const killed = findServer();
  if (!killed) throw new Error('The editor has started no server.');
  // Stopped first, so that only its successor can know of the new spec.
  process.kill(killed, 'SIGSTOP');
  repo.must('spec', 'create', '--title', 'Repairs');
  process.kill(killed, 'SIGKILL');

  await editor.row('Repairs');
  expect(findServer()).not.toBe(killed);
  // The error is in text that was never saved, and it goes when that is undone.
  await expect.poll(errors).toBe(1);
  await editor.command('File: Revert File');
  await expect.poll(errors).toBe(0);
  await editor.see('.squiggly-warning');
}

function findServer(): number | undefined {
  const codeServer = inject('codeServer');
  return codeServer && findProcess(codeServer, 'dist/server.js');
}
