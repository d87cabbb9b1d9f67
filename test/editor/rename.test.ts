import { expect } from 'vitest';
import { Repo } from '../support/repo';
import { photograph } from './window';
import { journey, type Workbench } from './workbench';

const SPEC = '.flow/specs/fn-1-lamp.md';
const FAN = '.flow/specs/fn-2-fan.md';
const TASK = '.flow/tasks/fn-1-lamp.1.md';
const FAN_TASK = '.flow/tasks/fn-2-fan.1.md';

const PROJECT = `
  === specs/fn-1-lamp.md
  # Lamp
  ## Acceptance Criteria
  - **R1:** Lamp turns on.
  - **R2:** Lamp dims.
  - **R3:** Lamp blinks.

  ## Notes
  Logs go to Cloudflare R2. Compare fn-2 R1, R3, and R2.

  ## Risks
  - R2: The vendor is late.
  === tasks/fn-1-lamp.1.md
  ---
  satisfies: [R1, R3, R2, R9]
  ---
  # Wire the lamp
  === specs/fn-2-fan.md (reviewed)
  # Fan
  ## Acceptance Criteria
  - **R1:** Fan spins.
  - **R2:** Fan slows.
  - **R3:** Fan stops.

  ## Notes
  Like fn-1 R1 or R2, R2 of fn-1, \`fn-1 R2\` and fn-1
  R2.
  === tasks/fn-2-fan.1.md (done)
  ---
  satisfies: [R1, R3]
  ---
  # Wire the fan
  === specs/fn-3-bell.md
  ## Acceptance Criteria
  - **R1:** Bell rings.
  - **R2:** Bell stops.
  === bell.py
  # fn-3:R2`;

const RENAME_BOX = '.rename-box input';
const PREVIEW_ROW = '.bulk-edit-panel .monaco-list-row';

journey(
  'a criterion is renamed from source and from a task, or the rename is refused',
  async (open) => {
    const repo = Repo.of(PROJECT);
    repo.commit();
    const editor = await open(repo, { file: 'bell.py' });
    await followACitationInSource(editor, repo);
    await editor.show(TASK);
    await awaitProviders(editor);
    await keepRefusalsFromMarkdown(editor);
    await editor.command('Notifications: Clear All Notifications');
    await editor.show(TASK);
    await leaveDoubtfulEditsUnticked(editor, repo);
  },
);

/** It has a hover, a definition and a finding, and follows a rename. */
async function followACitationInSource(editor: Workbench, repo: Repo): Promise<void> {
  const { page } = editor;
  await editor.see('.view-line', /fn-3:R2/);
  await editor.goTo(2, 1);
  await page.keyboard.type('# fn-3 R9, fn-3 R2');
  await editor.see('.squiggly-warning');

  await editor.goTo(1, 9);
  await editor.command('Show or Focus Hover');
  await editor.see('.monaco-hover', /R2 · .*Bell stops/s);
  await photograph(page, 'citation-hover');
  await page.keyboard.press('Escape');
  await page.keyboard.press('F12');
  await editor.see('.tab.active', 'fn-3-bell.md');
  await editor.see('.codelens-decoration a', 'unplanned');

  await page.keyboard.press('F2');
  await (await editor.see('.rename-box input')).fill('R7');
  await page.keyboard.press('Enter');
  await editor.see('.view-line', /R7:/);
  await editor.command('File: Save All');
  await expect.poll(() => repo.read('bell.py')).toBe('# fn-3:R7\n# fn-3 R9, fn-3 R7');
}

/** Waits for the server, and for Markdown's own rename, which answers on the task's heading. */
async function awaitProviders(editor: Workbench): Promise<void> {
  const { page } = editor;
  await editor.see('.view-line', /R1.*Lamp\sturns/);
  await editor.goTo(4, 5);
  const readOfferedName = async () => {
    await page.keyboard.press('F2');
    const box = page.locator(RENAME_BOX);
    const name = await box.waitFor({ timeout: 10_000 }).then(
      () => box.inputValue(),
      () => '',
    );
    await page.keyboard.press('Escape');
    return name;
  };
  await expect.poll(readOfferedName, { timeout: 120_000 }).toBe('Wire the lamp');
}

async function rename(editor: Workbench, name: string): Promise<void> {
  await editor.page.keyboard.press('F2');
  await (await editor.see(RENAME_BOX)).fill(name);
  await editor.page.keyboard.press('Enter');
}

/** A refused rename is not taken over by Markdown's own. */
async function keepRefusalsFromMarkdown(editor: Workbench): Promise<void> {
  const { page } = editor;
  const expectRefusal = async (text: RegExp) => {
    await editor.see('.notification-toast', text);
    await expect.poll(() => page.locator(RENAME_BOX).isVisible()).toBe(false);
    expect(await page.locator('.tab.dirty').count()).toBe(0);
  };

  await editor.goTo(2, 14);
  await rename(editor, 'R3');
  await expectRefusal(/R3 is in use in fn-1-lamp/);

  await editor.goTo(2, 26);
  await page.keyboard.press('F2');
  await expectRefusal(/"R9" does not name one criterion/);

  await editor.show(FAN_TASK);
  await editor.goTo(2, 14);
  await page.keyboard.press('F2');
  await expectRefusal(/R1 cannot be renamed: fn-2-fan is frozen/);
  await editor.see('.view-line', /satisfies:\s\[R1.*,\sR3.*\]/);
  await photograph(page, 'rename-refused');
}

async function leaveDoubtfulEditsUnticked(editor: Workbench, repo: Repo): Promise<void> {
  const { page } = editor;
  const box = async (text: RegExp) =>
    (await editor.see(PREVIEW_ROW, text)).locator('input[type=checkbox]');
  const apply = async () => {
    await (await editor.see('.bulk-edit-panel .monaco-button', 'Apply')).click();
    await page.locator('.bulk-edit-panel').waitFor({ state: 'hidden' });
    await editor.command('File: Save All');
  };

  await editor.goTo(2, 22);
  await rename(editor, 'R7');
  expect(await (await box(/Lamp dims/)).isChecked()).toBe(true);
  expect(await (await box(/Cloudflare/)).isChecked()).toBe(false);
  expect(await (await box(/The vendor/)).isChecked()).toBe(false);
  await photograph(page, 'rename-preview');
  await page.getByRole('button', { name: 'Group Changes By Type' }).click();
  await editor.see(PREVIEW_ROW, 'May be the name of a product');
  await apply();
  await expect.poll(() => repo.read(SPEC)).toContain('**R7:** Lamp dims');
  expect(repo.read(SPEC)).toMatch(/Cloudflare R2\. Compare fn-2 R1, R3, and R2\..*- R2: The/s);
  await expect.poll(() => repo.read(TASK)).toContain('[R1, R3, R7, R9]');
  await expect
    .poll(() => repo.read(FAN))
    .toContain('Like fn-1 R1 or R7, R7 of fn-1, `fn-1 R7` and fn-1\nR7.');

  await editor.show(FAN);
  await editor.see('.codelens-decoration a', /fn-2\.1/);
  await editor.goTo(3, 14);
  await editor.command('Refactor...');
  await editor.see('.action-widget .monaco-list-row.focused', 'Retire R1 and add R4');
  await page.keyboard.press('Enter');
  await editor.see(PREVIEW_ROW, 'Work on fn-2.1 began under R1');
  const link = await box(/satisfies/);
  expect(await link.isChecked()).toBe(false);
  await photograph(page, 'retire-preview');
  await link.check();
  await apply();
  await expect.poll(() => repo.read(FAN_TASK)).toContain('[R4, R3]');
  await expect.poll(() => repo.read(FAN)).toContain('SUPERSEDED by R4\n- **R4:** Fan spins.');
}
