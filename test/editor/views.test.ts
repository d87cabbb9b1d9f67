import { expect } from 'vitest';
import { saveUndone } from '../../core/loop-state/undone';
import { layoutOf } from '../../core/workspace/layout';
import { DIM, Guarded } from '../runs/guarded';
import { parseFixture } from '../support/fixture';
import { KIRO } from '../support/format-projects';
import { photograph } from './window';
import { journey } from './workbench';

const FAN = '.flow/specs/fn-2-fan.md';
const TITLE = 'A fan that keeps the whole workshop cool in summer';
const MORE = `
    === specs/fn-2-fan.md
    # ${TITLE}
    ## Acceptance Criteria
    - **R1:** Fan spins.
    === tasks/fn-2-fan.1.md
    ---
    satisfies: [R1]
    ---
    # Mount the blades
    === tasks/fn-2-fan.2.md
    # Add a guard`;

const rightOf = (box: { x: number; width: number } | null) => (box ? box.x + box.width : NaN);

journey(
  'the views at the default width show where specs stand, and settle the Inbox',
  async (open) => {
    const repo = Guarded.planned();
    repo.writeAll(parseFixture(MORE + KIRO).files).commit();
    repo.must('start', 'fn-2.1');
    repo.must('done', 'fn-2.1', '--summary', 'Mounted.');
    repo.commit();
    const editor = await open(repo);
    const { page } = editor;
    await editor.showSidebar({ widen: false });

    // The title is cut off, and the progress stands before it.
    await editor.row(/^In progress2 specs/);
    const name = await (
      await editor.row(/^1\/2 · fn-2 A fan/)
    )
      .locator('.label-name')
      .boundingBox();
    const sidebar = await page.locator('.part.sidebar').boundingBox();
    expect(rightOf(name)).toBeGreaterThan(rightOf(sidebar));

    // The next spec starts unfolded. Once folded, it stays so when it moves to another group.
    const dimmer = await editor.row('Fit the dimmer');
    const lamp = await editor.row(/^0\/1 · fn-1 /);
    await lamp.locator('.monaco-tl-twistie').click();
    await dimmer.waitFor({ state: 'hidden' });
    repo.must('run', 'open', 'fn-1.1', '--max-commands', '1');
    repo.write(DIM, 'broken').test();
    await editor.row(/^Needs you1 spec/);
    expect(await lamp.getAttribute('aria-expanded')).toBe('false');
    const badge = '.sidebar .monaco-list-row [class*="monaco-decoration-itemBadge"]';
    await editor.see(badge, /^0\/1 · fn-1 /);
    expect(
      await page.evaluate(
        `getComputedStyle(document.querySelector('${badge}'), '::after').content`,
      ),
    ).toBe('"1"');
    await photograph(page, 'views');

    await (await editor.row('The run has used all')).click();
    await editor.confirm('needs a decision', 'Allow 5 more commands');
    await editor.see('.welcome-view', 'The inbox is empty');
    expect(repo.status().budget.remaining).toBe(5);

    repo.git('switch', '-qc', 'other');
    await (await editor.row(/^fn-1\.1 · .*git has moved/)).click();
    await editor.confirm('needs a decision', 'Accept the changed git history');
    await editor.see('.welcome-view', 'The inbox is empty');
    expect(repo.status().conflict).toBeNull();
    repo.git('switch', '-q', 'main');
    await (await editor.row(/^fn-1\.1 · .*git has moved/)).click();
    await editor.confirm('needs a decision', 'Cancel the run');
    await editor.answer('Why cancel', 'Enough.');
    await editor.see('.welcome-view', 'The inbox is empty');

    repo.edit(FAN, 'Fan spins.', 'Fan spins backwards.');
    await editor.rowAction('R1 has changed', 'Accept or Reopen');
    await editor.confirm('R1 of fn-2-fan', 'Accept the New Wording');
    await editor.see('.welcome-view', 'The inbox is empty');

    const copies = new Map([['a.json', Buffer.from('{}')]]);
    const { folder } = saveUndone(layoutOf(repo.root, {}), 'turn', { spec: '' }, copies);
    await editor.rowAction('Undid changes to 1 file', 'Delete');
    await editor.confirm('Delete the copies', 'Delete');
    await editor.see('.welcome-view', 'The inbox is empty');
    expect(repo.has(folder)).toBe(false);

    await editor.command('Specrill: Search Specs');
    await editor.answer('Words to find', 'fn-2.2');
    await editor.see('.sidebar .monaco-list-row[aria-setsize="1"]', 'fn-2.2 Add a guard');
    await editor.command('Specrill: Go to Spec or Task');
    await editor.see('.quick-input-list .monaco-list-row', 'loans');
    await editor.input.fill('fn-2-fan');
    await editor.input.press('Enter');
    await editor.see('.tab.active', 'fn-2-fan.md');

    // Only .flow can take a question, so the Kiro spec is no choice.
    await editor.command('Specrill: Ask a Question');
    await editor.see('.quick-input-title', 'Ask a Question');
    await editor.see('.quick-input-list .monaco-list-row', 'A fan');
    expect(await page.locator('.quick-input-list .monaco-list-row').count()).toBe(2);
  },
);
