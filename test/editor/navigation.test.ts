import { photograph } from './window';
import { exampleRepo, journey } from './workbench';

journey('completion, hover, definition, the lens and strike-through are seen', async (open) => {
  const spec = '.flow/specs/fn-1-reservations.md';
  const repo = exampleRepo().edit(
    spec,
    '\n\n## Boundaries',
    '\n- **R5:** SUPERSEDED by R4\n\n## Boundaries',
  );
  const editor = await open(repo, {
    file: '.flow/tasks/fn-1-reservations.2.md',
    settings: { 'editor.hover.above': false },
  });
  const { page } = editor;
  await editor.see('.view-line', /A\sreservation\slapses/);

  await editor.goTo(2, 15);
  await page.keyboard.type(', ');
  await editor.see('.suggest-widget .monaco-list-row.focused', /R4.*Cancelling frees/);
  await photograph(page, 'completion');
  await page.keyboard.press('Enter');
  await editor.see('.view-line', /R4.*Cancelling/);

  await editor.goTo(2, 14);
  await editor.command('Show or Focus Hover');
  await editor.see('.monaco-hover', /R3 · planned.*Frozen: the spec was reviewed in/s);
  await photograph(page, 'hover');
  await page.keyboard.press('Escape');

  await page.keyboard.press('F12');
  await editor.see('.tab.active', 'fn-1-reservations.md');
  await editor.see('.statusbar-item', 'Ln 11, Col 5');
  const lens = await editor.see('.codelens-decoration a', /done\s·\s○\sclaimed\s·\sfn-1\.1/);
  await editor.see('.view-line .mtks', 'SUPERSEDED');
  await photograph(page, 'lenses');
  await lens.click();
  await editor.see('.tab.active', 'fn-1-reservations.1.md');

  // With no spec or task in view, Go To asks. No label has these characters, so the search decides.
  await page.keyboard.press('Control+n');
  await editor.see('.tab.active', 'Untitled-1');
  await editor.command('Specrill: Go to Spec or Task');
  await editor.see('.quick-input-title', 'Go to Spec or Task');
  await editor.input.fill('fn_1_r3');
  await editor.see('.quick-input-list .monaco-list-row.focused', 'fn-1 R3');
  await page.keyboard.press('Enter');
  await editor.see('.statusbar-item', 'Ln 11, Col 5');
});
