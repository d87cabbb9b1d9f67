import fs from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium, type Browser, type Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Step } from '../../core/steps/step';
import { OFFLINE, photograph } from '../editor/window';
import { cloneBundle, describeCorpus } from '../support/corpus';
import { KIRO } from '../support/format-projects';
import { outside } from '../support/isolate';
import { FROZEN_LAMP, LAMP, SPEC } from '../support/lamp';
import { Repo } from '../support/repo';
import { Reviewer } from '../support/reviewer';
import { findProgram } from '../support/sandbox';
import { busyLibrary } from './library';

const PAGE = '.flow/artifacts/project.html';

test('lens project writes one file, and --dry-run none', () => {
  const repo = Repo.of(LAMP);
  repo.commit();
  expect(repo.must('lens', 'project', '--dry-run').would_write).toEqual([PAGE]);
  expect(repo.git('status', '--short')).toBe('');
  expect(repo.must('lens', 'project')).toEqual({
    success: true,
    id: null,
    path: PAGE,
    message: `Wrote ${PAGE}.`,
    opened: false,
  });
  expect(repo.git('status', '--short', '-uall')).toBe(`?? ${PAGE}`);
  expect(repo.read(PAGE)).toContain(`repo commit ${repo.git('rev-parse', '--short=7', 'HEAD')}`);
});

test("without .flow/ the page goes into git's folder, and without git it is refused", () => {
  const repo = Repo.of(KIRO);
  repo.commit();
  expect(repo.must('lens', 'project').path).toBe('.git/specrill/project.html');
  expect(repo.git('status', '--short')).toBe('');
  expect(repo.remove('.git').json('lens', 'project')).toMatchObject({ code: 'no-git' });
});

const executablePath = findProgram('chromium', outside.PATH);

describe.skipIf(!executablePath && !outside.CI)('in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: OFFLINE });
  });
  afterAll(() => browser.close());

  /** Writes and opens the page. It must ask for nothing, log nothing, fit a telephone and link to files that exist. */
  async function show(repo: Repo, javaScriptEnabled = true): Promise<Page> {
    const url = pathToFileURL(repo.path(String(repo.must('lens', 'project').path))).href;
    const page = await browser.newPage({
      viewport: { width: 375, height: 800 },
      javaScriptEnabled,
    });
    const events: string[] = [];
    page.on('request', (request) => events.push(request.url()));
    page.on('console', (message) => events.push(message.text()));
    page.on('pageerror', ({ message }) => events.push(message));
    await page.goto(url);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(375);
    await page.setViewportSize({ width: 1280, height: 800 });
    const links = await page.evaluate<string[]>('[...document.links].map((a) => a.href)');
    expect(links.filter((link) => !fs.existsSync(fileURLToPath(link)))).toEqual([]);
    expect(events).toEqual([url]);
    return page;
  }

  const texts = (page: Page, selector: string) =>
    page.locator(selector).filter({ visible: true }).allTextContents();
  const ids = (page: Page) => texts(page, '.card > .top .id');

  test('it filters as you type, and works by keyboard', async () => {
    const page = await show(busyLibrary());
    await photograph(page, 'overview-file');
    const press = async (key: string) => {
      await page.keyboard.press(key);
      return page.locator(':focus').getAttribute('data-key');
    };
    expect(await ids(page)).toEqual(['fn-3', 'fn-4', 'fn-2', 'fn-5', 'fn-6', 'fn-7', 'fn-8']);
    await page.keyboard.type('/CODEX');
    expect(await ids(page)).toEqual(['fn-5']);
    expect(await texts(page, '.notice .chip, [role=status]')).toEqual(['1 spec', 'idle']);
    await page.keyboard.type(' nonsense');
    expect(await texts(page, 'main > *')).toEqual([expect.stringContaining('Nothing matches')]);
    await press('Escape');
    expect(await press('ArrowDown')).toMatch(/^asks question fn-3/);
    expect(await press('ArrowDown')).toBe('card fn-3-reminders');
    expect(await press('ArrowRight')).toBe('card fn-2-reservations');
    expect(await press('ArrowDown')).toBe('card fn-5-repairs');
    expect(await press('Tab')).toBe('summary fn-5-repairs');
    await press('Enter');
    expect(await press('Tab')).toBe('task fn-5-repairs.1');
    expect(await press('ArrowUp')).toBe('card fn-2-reservations');
  });

  test('without its script it shows everything, and each step is that of `next`', async () => {
    const repo = busyLibrary();
    repo.must('run', 'open', 'fn-6.1', '--path', 'src/**');
    const page = await show(repo, false);
    expect(await page.locator('input:visible').count()).toBe(0);
    const stepOf = (id: string) => (repo.must('next', id).step as Step).command;
    const specs = await ids(page);
    expect(specs).toHaveLength(7);
    expect(await page.locator('.next code').allTextContents()).toEqual(specs.map(stepOf));
  });

  test('a commit that names the task, or is on its branch, ends its idleness', async () => {
    const repo = busyLibrary();
    const isIdle = async () => (await texts(await show(repo), '.stuck .chip')).includes('idle');
    repo.commit('Work on fn-5.20');
    expect(await isIdle()).toBe(true);
    repo.git('branch', 'fn-5-repairs');
    expect(await isIdle()).toBe(false);
    repo.git('branch', '-D', 'fn-5-repairs');
    repo.commit('Hide broken tools (fn-5.2).');
    expect(await isIdle()).toBe(false);
  });

  test('a review is among the verdicts, and stuck once the plan has changed', async () => {
    const repo = Repo.of(FROZEN_LAMP);
    expect(new Reviewer().review(repo, ['plan', 'fn-1'])).toMatchObject({ exit: 0 });
    const before = await show(repo);
    expect(await texts(before, '.verdict .good, .verdict b, .stuck')).toEqual([
      'SHIP',
      'plan review',
    ]);
    const after = await show(repo.edit(SPEC, 'Lamp dims.', 'Lamp dims slowly.'));
    expect(await texts(after, '.stuck .chip, .verdict .muted')).toEqual(['stale review', 'SHIP']);
  });

  test("a user's text stays text", async () => {
    const text = '</script><img src=x onerror=alert(1)> "quoted" & $&';
    const repo = Repo.of(LAMP);
    repo.must('spec', 'create', '--title', text);
    repo.must('block', 'fn-1.1', '--reason', text);
    const page = await show(repo);
    expect(await texts(page, '.notice .text, .draft .title')).toEqual([text, text]);
    expect(await page.locator('img, script').count()).toBe(1);
  });

  test('the links of a page in git’s folder lead to the specs', async () => {
    expect(await texts(await show(Repo.of(KIRO)), '.card .step')).toEqual([
      'Next: work on task 1.3 agent',
    ]);
  });

  describeCorpus('on the flow-next corpus', () => {
    test('long lists fold, and the filter reaches into them', async () => {
      const page = await show(cloneBundle('flow-next'));
      await photograph(page, 'overview-corpus');
      expect(await page.locator('.card').count()).toBe(20);
      await expect.poll(async () => (await ids(page)).length).toBeLessThan(20);
      await page.locator('.draft .more').click();
      expect(await ids(page)).toHaveLength(20);
      await page.locator('input').fill('fn-43');
      expect(await texts(page, '.shelved .id')).toEqual(['fn-43']);
    });
  });
});
