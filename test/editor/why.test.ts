import { shop, source } from '../trace/shop';
import { photograph } from './window';
import { journey } from './workbench';

journey('a line of unsaved source leads to its criterion and its commit', async (open) => {
  const repo = shop();
  repo.write('src/pay.js', 'guard();\n').commit('Refuse an empty cart\n\nTask: fn-1-cart.2');
  repo.write('src/pay.js', `guard();\n${source('sum')}`).commit('Add up (fn-1.3)');
  const editor = await open(repo, { file: 'src/pay.js' });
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
});
