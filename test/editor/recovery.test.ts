import fs from 'node:fs';
import { expect, inject } from 'vitest';
import { Repo } from '../support/repo';
import { findProcess } from './window';
import { exampleRepo, journey } from './workbench';

function findServer(): number | undefined {
  const codeServer = inject('codeServer');
  return codeServer && findProcess(codeServer, 'dist/server.js');
}

journey(
  'after the server is killed, diagnostics and views come back by themselves',
  async (open) => {
    const repo = new Repo(new Repo().path('Bücher 工具 (neu)'));
    fs.renameSync(exampleRepo().root, repo.root);
    const editor = await open(repo, { file: '.flow/specs/fn-1-reservations.md' });
    const { page } = editor;
    const errors = () => page.locator('.squiggly-error').count();
    await editor.see('.squiggly-warning');
    await editor.goTo(11, 7);
    await page.keyboard.press('Backspace');
    await page.keyboard.insertText('3:** Staff can block a tool for repairs.\n- **R5');
    await expect.poll(errors).toBe(1);
    await editor.showSidebar();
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
  },
);
