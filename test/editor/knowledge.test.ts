import { expect } from 'vitest';
import { MANIFEST, shop, topic } from '../knowledge/shop';
import { photograph } from './window';
import { journey } from './workbench';

journey(
  'a broken topic id is underlined, a request is routed to its topic, and the topic is removed',
  async (open) => {
    const repo = shop().edit(
      MANIFEST,
      '"fallbackTopic": "fallback-triage',
      '"fallbackTopic": "fallback-triag',
    );
    const editor = await open(repo, { file: MANIFEST });
    await editor.see('.squiggly-error');
    await editor.goTo(5, 24);
    await editor.command('Show or Focus Hover');
    await editor.see('.monaco-hover', 'Did you mean fallback-triage?');
    await editor.showSidebar();
    await (await editor.row('refunds')).locator('.monaco-tl-twistie').click();
    await editor.row('read first');

    await editor.command('Specrill: Find Topics for a Request');
    await editor.answer('What do you want to do?', 'a refund is late');
    await editor.see('.tab.active', 'refunds.md');
    await editor.see('.quick-input-list .monaco-list-row', 'refunds depends on it');
    await photograph(editor.page, 'knowledge');
    await editor.pick('refunds depends on it');
    await editor.see('.view-line', /are\scents/);

    repo.git('checkout', MANIFEST);
    await editor.command('Specrill: Remove Topic');
    await editor.pick('refunds');
    await editor.confirm(/Remove the topic refunds\?.*refunds\.md/s, 'Remove');
    await expect.poll(() => repo.has(topic('refunds'))).toBe(false);
    await editor.page
      .locator('.sidebar .monaco-list-row', { hasText: 'refunds' })
      .first()
      .waitFor({ state: 'hidden' });
    expect(repo.read(MANIFEST)).not.toContain('refunds');
    expect(repo.has(topic('payments'))).toBe(true);
  },
);
