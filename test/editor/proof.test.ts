import { expect } from 'vitest';
import type { Repo } from '../support/repo';
import { testedShop } from '../trace/proving';
import { source, SPEC } from '../trace/shop';
import { photograph } from './window';
import { journey, type Workbench } from './workbench';

const GUTTER = '.glyph-margin-widgets .testing-run-glyph';

journey(
  'a criterion leads to its proof, and a line of source leads back to its criterion',
  async (open) => {
    const repo = testedShop();
    const editor = await open(repo, { file: SPEC });
    await proveFromTheGutter(editor, repo);
    await editor.command('View: Close All Editors');
    await askWhy(editor, repo);
  },
);

/** The criterion passes, goes stale and fails. */
async function proveFromTheGutter(editor: Workbench, repo: Repo): Promise<void> {
  const { page } = editor;
  const lens = (text: RegExp) => editor.see('.codelens-decoration', text);
  async function runR1() {
    const line = await (await editor.see('.view-line', /R1:/)).boundingBox();
    const glyph = await (await editor.see(GUTTER)).boundingBox();
    await page.mouse.click((glyph?.x ?? 0) + 8, (line?.y ?? 0) + 8);
  }

  await lens(/fn-1\.1/);
  await lens(/claimed/);
  await runR1();
  await editor.see(`${GUTTER}.codicon-testing-passed-icon`);
  await lens(/passing.·.fn-1\.1/);
  await editor.command('Focus on Test Explorer View');
  await (await editor.row(/fn-1.*2 passing · 1 claimed/)).locator('.monaco-tl-twistie').click();
  await editor.row(/R3.*claimed/);
  await photograph(page, 'proof-passing');

  await page.keyboard.press('Control+p');
  await editor.input.fill('src/cart.mjs');
  await editor.pick('cart.mjs');
  await editor.see('.view-line', /works/);
  await editor.goTo(1, 22);
  await page.keyboard.type('!');
  await page.keyboard.press('Control+s');
  await (await editor.see('.tab', 'fn-1-cart.md')).click();
  await lens(/stale.·.fn-1\.1/);
  await editor.see(`${GUTTER}.codicon-testing-skipped-icon`);
  await editor.see('.test-explorer .monaco-list-row:has(.retired)', /R1.*stale/);
  await photograph(page, 'proof-stale');

  await runR1();
  await editor.see(`${GUTTER}.codicon-testing-failed-icon`);
  await lens(/failing.·.fn-1\.1/);
  await photograph(page, 'proof-failing');
  await (await editor.row(/R1.*failing/)).click();
  await editor.see('.tab.active', 'cart.test.mjs');
  await editor.see('.monaco-editor', /It.is.broken/);
  await photograph(page, 'proof-failure');

  repo.edit('src/cart.mjs', '!true', 'true');
  expect(repo.run(['prove']).code).toBe(0);
  await (await editor.see('.tab', 'fn-1-cart.md')).click();
  await lens(/passing.·.fn-1\.1/);
  await page.locator(`${GUTTER}.codicon-testing-failed-icon`).first().waitFor({ state: 'hidden' });

  repo.write('.flow/specrill.json', '{}');
  await runR1();
  await editor.see('.notification-toast', 'No test command is set');
  await editor.see('.test-explorer .monaco-list-row:has(.codicon-testing-passed-icon)', /R1/);
  await photograph(page, 'proof-unset');
  await editor.command('Notifications: Clear All Notifications');

  await editor.showSidebar();
  await editor.row(/R1.*done · passing/);
  await editor.command('Specrill: Show Spec Lens');
  await editor.pick('fn-1');
  await page
    .frameLocator('iframe.webview')
    .frameLocator('#active-frame')
    .locator('.criteria .chip.claimed')
    .waitFor();
  await photograph(page, 'proof-views');
}

/** A line of unsaved source leads to its criterion and its commit, and the file to all of its own. */
async function askWhy(editor: Workbench, repo: Repo): Promise<void> {
  repo.commit('Drop the test command');
  repo.write('src/pay.js', 'guard();\n').commit('Refuse an empty cart\n\nTask: fn-1-cart.2');
  repo.write('src/pay.js', `guard();\n${source('sum')}`).commit('Add up (fn-1.3)');
  await editor.show('src/pay.js');
  await editor.see('.view-line', /guard/);
  await editor.goTo(1, 1);
  await editor.page.keyboard.press('Enter');

  await editor.command('Specrill: Why Is This Line Here?');
  await editor.see('.quick-input-list .monaco-list-row', 'Local storage, because');
  await photograph(editor.page, 'why');
  await editor.pick('R2 An empty cart cannot be paid for.');
  await editor.see('.tab.active', 'fn-1-cart.md');
  await editor.see('.statusbar-item', 'Ln 5, Col 1');

  await (await editor.see('.tab', 'pay.js')).click();
  await (await editor.see('.view-line span span', /guard/)).click({ button: 'right' });
  await (await editor.see('.monaco-menu .action-item', 'Why Is This Line Here?')).hover();
  await editor.page.keyboard.press('Enter');
  await editor.pick('Refuse an empty cart');
  await editor.see('.tab.active', '.diff');
  await editor.see('.view-line', /\+guard/);

  await (await editor.see('.tab', 'pay.js')).click();
  await editor.command('Specrill: Why Is This File Here?');
  await editor.see('.quick-input-title', 'Why src/pay.js is here');
  await editor.see('.quick-input-list .monaco-list-row', 'R2 An empty cart');
  await editor.pick('R3 Totals are in cents.');
  await editor.see('.statusbar-item', 'Ln 6, Col 1');
}
