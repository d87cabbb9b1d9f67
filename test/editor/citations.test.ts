import { expect } from 'vitest';
import { Repo } from '../support/repo';
import { photograph } from './window';
import { journey } from './workbench';

journey(
  'a citation in source has a hover, a definition and a finding, and follows a rename',
  async (open) => {
    const repo = Repo.of(`
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** Lamp turns on.
    - **R2:** Lamp dims.
    === lamp.py
    # fn-1:R2`);
    repo.commit();
    const editor = await open(repo, { file: 'lamp.py' });
    const { page } = editor;
    await editor.see('.view-line', /fn-1:R2/);
    await editor.goTo(2, 1);
    await page.keyboard.type('# fn-1 R9, fn-1 R2');
    await editor.see('.squiggly-warning');

    await editor.goTo(1, 9);
    await editor.command('Show or Focus Hover');
    await editor.see('.monaco-hover', /R2 · .*Lamp dims/s);
    await photograph(page, 'citation-hover');
    await page.keyboard.press('Escape');
    await page.keyboard.press('F12');
    await editor.see('.tab.active', 'fn-1-lamp.md');
    await editor.see('.codelens-decoration a', 'unplanned');

    await page.keyboard.press('F2');
    await (await editor.see('.rename-box input')).fill('R7');
    await page.keyboard.press('Enter');
    await editor.see('.view-line', /R7:/);
    await editor.command('File: Save All');
    await expect.poll(() => repo.read('lamp.py')).toBe('# fn-1:R7\n# fn-1 R9, fn-1 R7');
  },
);
