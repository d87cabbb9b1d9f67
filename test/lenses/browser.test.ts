import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Browser, type Page } from 'playwright-core';
import { afterAll, assert, beforeAll, describe, expect, test } from 'vitest';
import { OFFLINE, photograph } from '../editor/window';
import { cloneBundle, describeCorpus } from '../support/corpus';
import { outside } from '../support/isolate';
import { SPEC, TASK_1 } from '../support/lamp';
import type { Repo } from '../support/repo';
import { findProgram } from '../support/sandbox';
import { AWKWARD, lampBranch, planned, type PlannedTask } from './projects';

const executablePath = findProgram('chromium', outside.PATH);

describe.skipIf(!executablePath && !outside.CI)('in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: OFFLINE });
  });
  afterAll(() => browser.close());

  /** Writes and opens a lens. It must ask for nothing, log nothing and fit a telephone. */
  async function show(repo: Repo, name: string, ...args: string[]): Promise<Page> {
    const url = pathToFileURL(repo.path(String(repo.must('lens', ...args).path))).href;
    const page = await browser.newPage({ viewport: { width: 375, height: 900 } });
    const events: string[] = [];
    page.on('request', (request) => events.push(request.url()));
    page.on('console', (message) => events.push(message.text()));
    page.on('pageerror', ({ message }) => events.push(message));
    await page.goto(url);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(375);
    await page.setViewportSize({ width: 1280, height: 900 });
    await photograph(page, `lens-${name}`);
    expect(await page.locator('script, img, iframe, [href^="javascript" i]').count()).toBe(0);
    expect(events).toEqual([url]);
    return page;
  }

  const texts = (page: Page, selector: string) => page.locator(selector).allTextContents();

  test('text from a spec stays text', async () => {
    const repo = planned([['</title><script>alert(2)</script>', [], 'R1']])
      .edit(SPEC, 'Lamp turns on.', `${AWKWARD} [inferred]`)
      .edit(SPEC, 'Lamp dims.', 'Lamp dims:\n  - slowly\n  - to **zero** [user]');
    const goal = [
      '![a lamp](https://example.invalid/a.png) [run](javascript:alert(3)) [notes](../../NOTES.md)',
      '<img src="https://example.invalid/b.png" onerror="alert(4)">',
      '<!-- for authors -->',
    ];
    repo.write(SPEC, `${repo.read(SPEC)}\n\n## Goal\n\n${goal.join('\n\n')}\n`);
    const page = await show(repo, 'awkward', 'spec', 'fn-1');
    expect((await texts(page, '.criteria .text'))[0]).toBe(AWKWARD);
    expect((await texts(page, '.brief'))[0]).toBe(AWKWARD);
    expect(await texts(page, '.criteria .text li')).toEqual(['slowly', 'to zero']);
    expect(await texts(page, '.criteria .chip')).toEqual(['inferred', 'user']);
    expect(await texts(page, '.prose a')).toEqual(['[image: a lamp]', 'notes']);
    expect(await texts(page, '.literal')).toEqual([goal[1]]);
    expect((await texts(page, '.task title'))[0]).toContain('<script>alert(2)</script>');
  });

  test('the plan shows its critical path and what is wrong with it', async () => {
    const repo = planned([
      ['Wire', [], 'R1'],
      ['Shade', [1, 9], 'R7'],
      ['Switch', [1], 'R1'],
      ['Ship', [1, 3], ''],
      ['Loop', [5], ''],
    ]);
    const page = await show(repo, 'plan', 'spec', 'fn-1');
    expect(await texts(page, '.task.critical .id')).toEqual(['fn-1.1', 'fn-1.3', 'fn-1.4']);
    expect(await page.locator('.arrow').count()).toBe(3);
    expect(await texts(page, '.flagged .rid')).toEqual(['R2']);
    expect(await texts(page, '.matrix tbody tr:first-child .mark')).toEqual(['●', '', '●', '', '']);
    expect(await texts(page, '.flag')).toEqual([
      'fn-1.2 depends on fn-1-lamp.9, which does not exist.',
      'fn-1.5 depends on fn-1.5, which creates a cycle.',
      'fn-1.2 satisfies R7, which the spec does not define.',
    ]);

    await page.getByRole('group', { name: 'Task graph' }).focus();
    await page.keyboard.press('Tab');
    const href = (await page.locator(':focus').getAttribute('href')) ?? '';
    expect(new URL(href, page.url()).href).toBe(pathToFileURL(repo.path(TASK_1)).href);

    const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await background()).toBe('rgb(20, 23, 28)');
    await page.emulateMedia({ media: 'print' });
    expect(await background()).toBe('rgb(255, 255, 255)');
  });

  test('a title stays inside its card, whatever its letters', async () => {
    const titles = [
      'WIDE MW '.repeat(20).trim(),
      'W'.repeat(90),
      '電気スタンド'.repeat(12),
      'Short',
    ];
    const repo = planned(titles.map((title) => [title, [], 'R1']));
    const page = await show(repo, 'titles', 'spec', 'fn-1');
    expect(await texts(page, '.task .name')).toEqual(titles);
    for (const card of await page.locator('.task').all()) {
      const [box, name] = await Promise.all(
        ['rect', '.name'].map((part) => card.locator(part).boundingBox()),
      );
      assert(box && name);
      expect(name.x + name.width).toBeLessThan(box.x + box.width);
      expect(name.y + name.height).toBeLessThan(box.y + box.height);
    }
  });

  test('over twenty tasks are grouped into stages', async () => {
    const repo = planned(
      Array.from({ length: 26 }, (_, index): PlannedTask => {
        const after = index === 0 ? [] : [Math.ceil(index / 3)];
        return [`Fit part ${index + 1} of the lamp, and test it`, after, `R${1 + (index % 2)}`];
      }),
    );
    repo.commit();
    const page = await show(repo, 'stages', 'spec', 'fn-1');
    expect(await texts(page, '.stage .small')).toEqual([
      '1 task',
      '3 tasks',
      '9 tasks',
      '13 tasks',
    ]);
    expect(await texts(page, '.task.critical .id')).toHaveLength(4);
    expect(await page.locator('.owners a').count()).toBe(26);
    expect(await texts(await show(repo, 'stages-pr', 'pr', 'fn-1'), '.names a')).toHaveLength(26);
  });

  test('the PR lens flags the criteria that the diff does not bear out', async () => {
    const page = await show(lampBranch(), 'pr', 'pr', 'fn-1');
    expect(await texts(page, 'tr .chip')).toEqual([
      'in this diff',
      '○ claimed',
      'commit outside the diff',
      '○ claimed',
      'no task',
    ]);
    expect(await texts(page, '.flagged .brief')).toEqual(['Lamp dims.', AWKWARD]);
    expect(await texts(page, '.files code')).toEqual(
      expect.arrayContaining(['src/auth/<img src=x>.ts', 'src/dimmer.ts', 'src/switch.ts']),
    );
    const checklist = await texts(page, '.checklist li');
    expect(checklist[0]).toBe('Resolve the flags on R2 and R3.');
    expect(checklist.length).toSatisfy((count: number) => count >= 6 && count <= 10);
  });

  describeCorpus('flow-next', () => {
    test('both lenses of its largest spec', async () => {
      const repo = cloneBundle('flow-next');
      const size = (name: string) => fs.statSync(repo.path(`.flow/specs/${name}`)).size;
      const [largest = ''] = fs
        .readdirSync(repo.path('.flow/specs'))
        .filter((name) => name.endsWith('.md'))
        .sort((a, b) => size(b) - size(a));
      const id = path.basename(largest, '.md');
      const { specs } = repo.json('coverage', id) as { specs: { criteria: { id: string }[] }[] };
      const ids = specs[0]?.criteria.map((criterion) => criterion.id);
      const spec = await show(repo, 'largest', 'spec', id);
      expect(await texts(spec, '.criteria .rid')).toEqual(ids);
      const pr = await show(repo, 'largest-pr', 'pr', id, '--base', 'HEAD~3');
      const changed = repo.git('diff', '--name-only', '-M', 'HEAD~3', 'HEAD').split('\n');
      expect((await texts(pr, '.files code')).sort()).toEqual(changed.sort());
    });
  });
});
