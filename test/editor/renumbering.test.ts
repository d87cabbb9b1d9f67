import { expect } from 'vitest';
import { photograph } from './window';
import { exampleRepo, journey } from './workbench';

journey('a renumbering is underlined, fixed and brought back by undo', async (open) => {
  const editor = await open(exampleRepo(), {
    file: '.flow/specs/fn-1-reservations.md',
    settings: { 'editor.hover.above': false, 'workbench.colorTheme': 'Default Dark Modern' },
  });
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
});
