import { expect } from 'vitest';
import { DIM, Guarded } from '../runs/guarded';
import { photograph } from './window';
import { journey } from './workbench';

const REQUEST = /fn-1\.1 · Write to src\/other\.js.*scope/;

journey(
  'a denied write is allowed once from the Inbox, and the run is found again and cancelled',
  async (open) => {
    const repo = Guarded.planned();
    const editor = await open(repo, { file: 'src/other.js' });
    await editor.showSidebar();
    await editor.command('Specrill: Open Guarded Run');
    await editor.pick('Fit the dimmer');
    await editor.see('.statusbar-item', 'fn-1.1: implement');

    expect(repo.attempt('src/other.js', 'one')).toContain('A person has been asked');
    await editor.see('.statusbar-item', 'waits for you');
    await editor.see(`.tab [class*="monaco-decoration-itemBadge"]`);
    await editor.row(REQUEST);
    await photograph(editor.page, 'run');
    await editor.rowAction(REQUEST, 'Allow Once');
    await editor.see('.welcome-view', 'The inbox is empty');
    expect(repo.attempt('src/other.js', 'one')).toBeUndefined();
    expect(repo.attempt('src/other.js', 'two')).toContain('A person has been asked');

    await editor.rowAction(REQUEST, 'Answer Run Request');
    await (await editor.see('.monaco-dialog-box .monaco-button', 'Expand the scope')).click();
    await expect.poll(() => repo.status().scope).toContain('src/other.js');

    await editor.command('Specrill: Resume Work');
    await editor.answer('What were you working on?', 'the dimmer');
    await editor.pick('Fit the dimmer');
    await editor.see('.tab.active', 'fn-1-lamp.1.md');

    repo.write(DIM, 'dims');
    await editor.command('Specrill: Cancel Run');
    await editor.pick('Fit the dimmer');
    await editor.answer('Why cancel the run?', 'The dimmer is discontinued.');
    await expect.poll(() => repo.run(['run', 'status', 'fn-1.1']).stdout).toMatch(/cancelled/i);
    expect(repo.read(DIM)).toBe('dims');
    expect(repo.attempt('check.js')).toBeUndefined();
  },
);
