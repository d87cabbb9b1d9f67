import { expect } from 'vitest';
import { Crew } from '../loops/crew';
import { photograph } from './window';
import { journey } from './workbench';

journey(
  'a tick from the palette and one from a terminal both show in the status bar',
  async (open) => {
    const crew = await Crew.of();
    const editor = await open(crew.repo, { file: 'src/app.js', env: crew.env });
    await editor.showSidebar();
    crew.will({
      triage: {
        shell: 'until test -e .git/go; do sleep 0.1; done',
        answer: { class: 'needs-human', questions: [{ slug: 'room', text: 'Which room?' }] },
      },
    });
    await editor.command('Specrill: Run One Loop Step');
    await editor.pick('Backlog');
    await (
      await editor.see('.statusbar-item', 'pilot: triage')
    )
      .locator('.codicon-modifier-spin')
      .waitFor();
    crew.repo.write('.git/go', '');
    await editor.see('.statusbar-item.warning-kind', 'pilot: ASKED');
    await editor.row('Which room?');

    crew.repo.write('stray.txt', '');
    await crew.run(['pilot']);
    await editor.see('.statusbar-item.warning-kind', 'pilot: NEEDS_HUMAN');
    await (await editor.row('stray.txt is not committed')).click();
    await editor.see('.view-line', 'PILOT_VERDICT=NEEDS_HUMAN');
    await photograph(editor.page, 'loops');

    crew.repo.remove('stray.txt');
    await crew.run(['pilot']);
    expect(
      await (await editor.see('.statusbar-item', 'pilot: NO_WORK')).getAttribute('class'),
    ).not.toContain('warning-kind');
  },
);
