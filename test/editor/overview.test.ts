import { expect } from 'vitest';
import { busyLibrary } from '../overview/library';
import { photograph } from './window';
import { journey } from './workbench';

journey('the overview follows the files, does a step, opens a spec and stays', async (open) => {
  const repo = busyLibrary();
  const editor = await open(repo);
  const { keyboard } = editor.page;
  await editor.showSidebar({ widen: false });
  await editor.page.locator('.pane-header', { hasText: 'Specs' }).hover();
  await editor.page.locator('.sidebar [aria-label^="Show Overview"]').first().click();
  await editor.see('.tab.active', 'Overview: tool-library');
  const page = editor.page.frameLocator('iframe.webview').frameLocator('#active-frame');
  const card = (title: string) => page.locator('.card', { hasText: title });
  await card('Print shelf labels').locator('.step').waitFor();
  await photograph(editor.page, 'overview');

  // The project's own next step is about another spec.
  await card('Take a deposit').locator('.step').click();
  await editor.see('.monaco-dialog-box', 'fn-4-deposits.2 is blocked');
  await (await editor.see('.monaco-dialog-box .monaco-button', 'Unblock')).click();
  await page.locator('.in-progress .card', { hasText: 'Take a deposit' }).waitFor();

  await page.locator('.asks button', { hasText: 'Answer' }).click();
  await editor.answer('text messages', 'Email only.');
  await page.locator('.asks').waitFor({ state: 'detached' });

  await page.locator('.stuck button', { hasText: 'Release' }).click();
  await editor.see('.notification-toast', 'codex');
  await (await editor.see('.notification-toast .monaco-button')).click();
  await page.locator('.stuck').waitFor({ state: 'detached' });

  await page.locator('input').fill('tool');
  await card('Queue for a tool').locator('summary').click();
  await card('Queue for a tool').locator('.title').focus();
  await page.locator('footer').scrollIntoViewIfNeeded();
  const top = () =>
    page.locator('html').evaluate(({ scrollTop }: { scrollTop: number }) => scrollTop);
  const scrolled = await top();
  expect(scrolled).toBeGreaterThan(0);
  repo.edit('.flow/specs/fn-8-donations.json', 'donated', 'gifted');
  await card('Accept gifted tools').waitFor();
  expect(await page.locator(':focus').textContent()).toBe('Queue for a tool that is out');
  expect(await card('Print shelf labels').isVisible()).toBe(false);
  expect(await top()).toBe(scrolled);

  await keyboard.press('Enter');
  await editor.see('.tab.active', 'fn-7-waitlist.md');
  await editor.command('Specrill: Show Overview');
  await page.locator('.tasks a', { hasText: 'Join the queue' }).waitFor();
  expect(await editor.page.locator('.tab', { hasText: 'Overview' }).count()).toBe(1);

  const reloaded = editor.page.waitForEvent('load');
  await editor.command('Developer: Reload Window');
  await reloaded;
  await page.locator('.tasks a', { hasText: 'Join the queue' }).waitFor();
  expect(await page.locator('input').inputValue()).toBe('tool');
});
