import { expect } from 'vitest';
import { answerOf, finding, Reviewer, workedLamp } from '../support/reviewer';
import { photograph } from './window';
import { journey } from './workbench';

journey(
  'each review ends in a receipt, a finding is at its line until a commit makes it stale, and a gate runs as a task',
  async (open) => {
    const reviewer = new Reviewer({ answer: answerOf('NEEDS_WORK', { findings: [finding()] }) });
    const repo = workedLamp().write(
      '.flow/specrill.json',
      JSON.stringify({
        agents: { mine: [reviewer.home.path('mine')] },
        gates: { unit: 'echo fine' },
      }),
    );
    repo.write('.flow/config.json', '{"review": {"backend": "mine"}}').commit();
    const editor = await open(repo);
    const { page } = editor;
    await editor.showSidebar();
    await editor.command('Specrill: Review Task');
    await editor.pick('Fit the dimmer');

    await editor.row(/Review of fn-1\.2.*NEEDS_WORK · current/);
    await (await editor.row(/P1 Level goes negative.*dim\.ts:2/)).click();
    await editor.see('.statusbar-item', 'Ln 2');
    await editor.see('.squiggly-warning');
    await editor.goTo(2, 5);
    await editor.command('Show or Focus Hover');
    await editor.see('.monaco-hover', 'Nothing stops it at zero.');
    await photograph(page, 'review');

    await editor.goTo(1, 1);
    await page.keyboard.press('Enter');
    await editor.row(/P1 Level goes negative.*dim\.ts:3/);
    await editor.command('File: Revert File');
    await editor.row(/P1 Level goes negative.*dim\.ts:2/);

    repo.write('src/later.ts', '').commit('Later');
    await editor.row(/NEEDS_WORK · stale/);
    await expect.poll(() => page.locator('.squiggly-warning').count()).toBe(0);

    await editor.command('Tasks: Run Test Task');
    await editor.pick('gate unit');
    await editor.row(/unit at \w{8}used/);

    const receipt = (kind: string) => {
      const file = `.flow/review-receipts/${kind}-fn-1-lamp.json`;
      return repo.has(file) && (JSON.parse(repo.read(file)) as unknown);
    };
    reviewer.will({ answer: answerOf('SHIP') });
    await editor.command('Specrill: Review Plan');
    await editor.pick('fn-1');
    await expect.poll(() => receipt('plan')).toMatchObject({ verdict: 'SHIP' });
    await editor.row(/Plan review.*SHIP · current/i);
    await editor.command('Specrill: Review Finished Spec');
    await editor.pick('fn-1');
    await expect.poll(() => receipt('completion')).toMatchObject({ verdict: 'SHIP' });
    await editor.row(/Completion review.*SHIP · current/i);
  },
);
