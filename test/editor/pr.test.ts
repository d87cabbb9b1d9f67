import { expect } from 'vitest';
import { workedCart } from '../pr/branch';
import { GitHub } from '../support/github';
import { photograph } from './window';
import { journey } from './workbench';

journey('a preview stays, and sends the pull request that it shows', async (open) => {
  const { repo } = workedCart();
  const github = await GitHub.behind(repo);
  // With no file, since a window that is told to open one restores no tabs.
  const settings = { 'window.autoDetectColorScheme': true };
  const editor = await open(repo, { env: github.env, settings });
  const { page } = editor;
  const preview = page
    .locator('iframe.webview.ready')
    .filter({ visible: true })
    .contentFrame()
    .frameLocator('#active-frame');
  const send = preview.getByRole('button', { name: 'Send Pull Request' });
  const cell = preview.getByRole('cell', { name: '<script>alert(1)</script>, a | b' });

  await editor.command('Specrill: Assess Repository Readiness');
  await editor.see('.tab.active', 'Readiness');
  const tier = preview.getByText(/[Tt]ier/).first();
  await tier.waitFor();
  await photograph(page, 'pr-readiness');

  await editor.command('Specrill: Preview Pull Request');
  await editor.pick('Cart');
  await cell.waitFor();
  await preview.getByRole('banner').getByText('fn-1-cart into main').waitFor();
  await preview.locator('.diagram').getByText('added: save').waitFor();
  await photograph(page, 'pr');

  const reloaded = page.waitForEvent('load');
  await editor.command('Developer: Reload Window');
  await reloaded;
  await cell.waitFor();
  await (await editor.see('.tab', 'Readiness')).click();
  await tier.waitFor();
  await (await editor.see('.tab', 'Pull Request')).click();
  await page.emulateMedia({ colorScheme: 'dark' });
  await preview.locator('body.vscode-dark').waitFor();
  await cell.waitFor();
  await photograph(page, 'pr-dark');

  await preview.getByRole('link', { name: 'Saved twice' }).click();
  await editor.see('.tab.active', 'saved-twice');
  await cell.waitFor();

  repo.git('switch', '-qC', 'main');
  await preview.getByText('This work is on main itself').waitFor();
  expect(await send.isDisabled()).toBe(true);
  expect(await preview.locator('body').innerText()).not.toContain('main into main');
  await photograph(page, 'pr-on-main');
  repo.git('switch', '-q', 'fn-1-cart');

  repo.write('seen.txt', '').commit();
  await preview.getByText('in 4 commits').waitFor();
  github.before = () => {
    github.before = () => undefined;
    repo.commit('Made after the click');
  };
  await send.click();
  await preview.getByText('has changed, so nothing was sent').waitFor();
  expect(github.prs).toEqual([]);

  await send.click();
  await preview.getByRole('button', { name: 'Open in Browser' }).waitFor();
  expect(github.prs).toHaveLength(1);
  expect(github.pr.body).toContain('in 5 commits');
  await photograph(page, 'pr-sent');
});
