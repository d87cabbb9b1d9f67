import { expect } from 'vitest';
import { photograph } from './window';
import { exampleRepo, journey } from './workbench';

journey('the lens follows unsaved edits, and a click in it opens the source', async (open) => {
  const repo = exampleRepo();
  const editor = await open(repo, { file: '.flow/specs/fn-1-reservations.md' });
  await editor.command('Specrill: Show Spec Lens');
  await editor.pick('Reserve a tool');
  const lens = editor.page.frameLocator('iframe.webview').frameLocator('#active-frame');

  await lens.locator('.criteria .rid', { hasText: 'R2' }).click();
  await editor.see('.statusbar-item', 'Ln 10, Col 1');
  await editor.goTo(10, 11);
  await editor.page.keyboard.type('Truly: ');
  await lens.locator('.criteria .text', { hasText: 'Truly: Two reservations' }).waitFor();
  expect(repo.git('status', '--short')).toBe('');

  await lens.locator('.task', { hasText: 'fn-1.2' }).click();
  await editor.see('.tab.active', 'fn-1-reservations.2.md');
  await editor.see('.view-line', /Lapse\suncollected/);
  await photograph(editor.page, 'lens');
});
