import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator, Page } from 'playwright-core';
import { inject, test, vi } from 'vitest';

import { outside } from '../support/isolate';
import { PACKAGE, Repo } from '../support/repo';
import { openWindow, type WindowOptions } from './window';

type Open = (
  repo: Repo,
  options?: Partial<WindowOptions> & { file?: string },
) => Promise<Workbench>;

/** A test of what a person sees, with the packed extension installed. */
export function journey(name: string, run: (open: Open) => Promise<void>): void {
  test(name, { timeout: 600_000 }, async (context) => {
    const codeServer = inject('codeServer');
    const missing = 'journeys need chromium, and code-server or micromamba';
    if (!codeServer && outside.CI) throw new Error(missing);
    if (!codeServer) return context.skip(missing);
    await run(async (repo, { file, ...options } = {}) => {
      const payload = file ? { openFile: repo.path(file) } : undefined;
      const page = await openWindow(codeServer, {
        folder: repo.root,
        payload,
        ...options,
      });
      await page
        .locator(file ? '.view-line' : '.statusbar-item')
        .first()
        .waitFor();
      return new Workbench(page);
    });
  });
}

/** The example project, without its code and tests, committed in a repository of its own. */
export function exampleRepo(): Repo {
  const repo = new Repo(new Repo().path('tool-library'));
  fs.cpSync(path.join(PACKAGE, 'examples/tool-library'), repo.root, { recursive: true });
  for (const name of ['src', 'test', 'package.json', '.gitignore', '.flow/specrill.json'])
    fs.rmSync(repo.path(name), { recursive: true });
  fs.rmSync(repo.path('.flow/tmp'), { recursive: true, force: true });
  repo.git('init', '-q');
  repo.commit('Plan reservations and reminders');
  return repo;
}

/** VS Code shows no toast for a fourth notification within this time. A test is quicker than a person. */
const TOAST_BURST_MS = 800;

export class Workbench {
  private toastSeenAt = -Infinity;

  constructor(readonly page: Page) {}

  /** Waits until the text is visible inside what the selector matches. */
  async see(selector: string, text: string | RegExp = ''): Promise<Locator> {
    const found = this.page.locator(selector).filter({ hasText: text, visible: true }).first();
    await found.waitFor();
    if (selector.includes('.notification-toast')) this.toastSeenAt = performance.now();
    return found;
  }

  /** Nothing on the page shows when a burst is over, so this alone waits on a timer. */
  letToastsPass(): Promise<void> {
    return sleep(Math.max(0, this.toastSeenAt + TOAST_BURST_MS - performance.now()));
  }

  /** The palette lists the commands that were there when it opened, so it is opened until this one is. */
  async command(title: string): Promise<void> {
    // Until the list is filtered, the row may still be given to another command.
    const row = this.page
      .locator('.quick-input-list .monaco-list-row:has(.highlight)')
      .filter({ hasText: title })
      .first();
    // A terminal that opens or ends takes the focus away, which closes the palette at any step.
    const tryOnce = async () => {
      if (await this.input.isVisible()) await this.page.keyboard.press('Escape');
      await this.page.keyboard.press('F1');
      await this.input.fill(`>${title}`, { timeout: 5000 });
      await row.waitFor({ timeout: 2000 });
      await row.click({ timeout: 15_000 });
    };
    await this.letToastsPass();
    await vi.waitFor(tryOnce, 90_000);
  }

  async pick(label: string): Promise<void> {
    await (await this.see('.quick-input-list .monaco-list-row', label)).click();
  }

  async answer(prompt: string, text: string): Promise<void> {
    await this.see('.quick-input-message', prompt);
    await this.input.fill(text);
    await this.page.keyboard.press('Enter');
  }

  /** Presses a button of the dialog that says this. */
  async confirm(text: string | RegExp, button: string): Promise<void> {
    const dialog = await this.see('.monaco-dialog-box', text);
    await dialog.getByRole('button', { name: button, exact: true }).click();
  }

  /** Opens a file by its path in the project. */
  async show(file: string): Promise<void> {
    const name = path.basename(file);
    const row = this.page.locator('.quick-input-list .monaco-list-row:has(.highlight)', {
      hasText: name,
    });
    // A panel that is still closing takes the focus away from the box.
    const tryOnce = async () => {
      if (await this.input.isVisible()) await this.input.press('Escape');
      await this.page.keyboard.press('Control+p');
      await this.input.fill(file, { timeout: 5000 });
      await row.first().click({ timeout: 10_000 });
    };
    await vi.waitFor(tryOnce, 60_000);
    await this.see('.tab.active', name);
  }

  /** Opens the views, wide enough to read, unless they are to stay at the default width. */
  async showSidebar({ widen = true } = {}): Promise<void> {
    await this.page.locator('.activitybar [aria-label^="Specrill"]').first().click();
    const sidebar = await this.see('.part.sidebar', /Specrill/i);
    if (!widen) return;
    const { x = 0, width = 0 } = (await sidebar.boundingBox()) ?? {};
    await this.page.mouse.move(x + width, 300);
    await this.page.mouse.down();
    await this.page.mouse.move(560, 300);
    await this.page.mouse.up();
  }

  row(text: string | RegExp): Promise<Locator> {
    return this.see('.sidebar .monaco-list-row', text);
  }

  async rowAction(text: string | RegExp, action: string): Promise<void> {
    const row = await this.row(text);
    await row.hover();
    await row.locator(`[aria-label^="${action}"]`).click();
  }

  async rowMenu(text: string | RegExp, item: string): Promise<void> {
    await (await this.row(text)).click({ button: 'right' });
    // A menu ignores a click that comes just after it has opened.
    await (await this.see('.monaco-menu .action-item', item)).hover();
    await this.page.keyboard.press('Enter');
  }

  async clickLens(title: string): Promise<void> {
    await (
      await this.see('.codelens-decoration a', new RegExp(`^${title.replaceAll(' ', '\\s')}$`))
    ).click();
  }

  async goTo(line: number, column: number): Promise<void> {
    const arrived = this.page.locator('.statusbar-item', { hasText: `Ln ${line}, Col ${column}` });
    // An editor that is still opening takes the focus away from the box.
    const tryOnce = async () => {
      if (await this.input.isVisible()) await this.input.press('Escape');
      await this.page.keyboard.press('Control+g');
      await this.input.fill(`:${line}:${column}`, { timeout: 5000 });
      await this.input.press('Enter', { timeout: 5000 });
      await this.input.waitFor({ state: 'hidden', timeout: 5000 });
      await arrived.first().waitFor({ timeout: 5000 });
    };
    await vi.waitFor(tryOnce, 60_000);
  }

  get input(): Locator {
    return this.page.locator('.quick-input-widget input:is([type=text], [type=password])');
  }
}
