import { expect } from 'vitest';
import { photograph } from './window';
import { exampleRepo, journey } from './workbench';

const SPEC = '.flow/specs/fn-1-reservations.md';

const DIAGRAMS = `
## Design

\`\`\`mermaid
%%{init: {"securityLevel": "loose", "htmlLabels": true}}%%
flowchart LR
  A[Reserved] --> B[Collected]
  A --> C["Lapsed <a data-file='README.md'>late</a>"]
\`\`\`

\`\`\`mermaid
flowchart LR
  A[Never closed --> B
\`\`\`
`;

journey('the lens follows edits, draws diagrams, opens the source and stays', async (open) => {
  const repo = exampleRepo();
  repo.write(SPEC, repo.read(SPEC) + DIAGRAMS).commit();
  // Or the window would come back with only the file that it was opened on.
  const settings = { 'window.restoreWindows': 'preserve' };
  const editor = await open(repo, { file: SPEC, settings });
  await editor.command('Specrill: Show Spec Lens');
  await editor.pick('Reserve a tool');
  const lens = editor.page.frameLocator('iframe.webview').frameLocator('#active-frame');

  const collected = lens.locator('.diagram svg .node', { hasText: 'Collected' });
  await collected.scrollIntoViewIfNeeded();
  await lens
    .locator('.undrawn', { hasText: 'could not draw this diagram. Parse error on line' })
    .waitFor();
  expect(await lens.locator('pre:visible').allTextContents()).toEqual([
    expect.stringContaining('Never closed'),
  ]);
  expect(await lens.locator('.diagram :is(a, foreignObject)').count()).toBe(0);
  await photograph(editor.page, 'lens-diagram');

  await lens.locator('.criteria .rid', { hasText: 'R2' }).click();
  await editor.see('.statusbar-item', 'Ln 10, Col 1');
  await editor.goTo(10, 11);
  await editor.page.keyboard.type('Truly: ');
  await lens.locator('.criteria .text', { hasText: 'Truly: Two reservations' }).waitFor();
  expect(await lens.locator('.diagram').count()).toBe(1);
  expect(repo.git('status', '--short')).toBe('');
  await editor.page.keyboard.press('Control+s');

  await lens.locator('.task', { hasText: 'fn-1.2' }).click();
  await editor.see('.tab.active', 'fn-1-reservations.2.md');
  await editor.see('.view-line', /Lapse\suncollected/);
  await photograph(editor.page, 'lens');

  const reloaded = editor.page.waitForEvent('load');
  await editor.command('Developer: Reload Window');
  await reloaded;
  await collected.waitFor();
});
