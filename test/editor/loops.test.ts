import { expect } from 'vitest';
import { Crew, SHIP, taskOf } from '../loops/crew';
import { photograph } from './window';
import { journey, type Workbench } from './workbench';

journey('a loop is previewed, run and steered, and the status bar follows it', async (open) => {
  const crew = await Crew.of();
  const editor = await open(crew.repo, {
    file: 'src/app.js',
    env: crew.env,
    settings: { 'terminal.integrated.gpuAcceleration': 'off' },
  });
  await editor.showSidebar();
  await previewAStep(editor, crew);
  await tickFromPaletteAndTerminal(editor, crew);
  await pauseResumeAndStop(editor, crew);
});

async function previewAStep(editor: Workbench, crew: Crew): Promise<void> {
  await editor.command('Specrill: Preview Next Loop Step');
  await editor.pick('Plan, implement and review');
  await editor.see('.xterm-rows', /would\srun\splan/);
  expect(crew.calls).toEqual([]);
  expect(crew.repo.must('verdict', 'list').count).toBe(0);
}

async function tickFromPaletteAndTerminal(editor: Workbench, crew: Crew): Promise<void> {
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
}

async function pauseResumeAndStop(editor: Workbench, crew: Crew): Promise<void> {
  const { repo } = crew;
  const [{ id }] = repo.must('inbox').items as [{ id: string }];
  repo.must('question', 'answer', 'fn-1', id, 'The hall.');
  repo.commit('Answer');
  const after = (file: string) => `until test -e .git/${file}; do sleep 0.1; done`;
  crew.will({
    plan: { shell: after('plan'), answer: { tasks: [taskOf('lamp', ['R1', 'R2'])] } },
    review: { ...SHIP, shell: after('review') },
  });
  const asked = () => crew.calls.map(({ step }) => step);

  await editor.command('Specrill: Start Loop');
  await editor.pick('Plan, implement and review');
  await editor.see('.statusbar-item', 'pilot: plan');
  await editor.command('Specrill: Pause Loop');
  await editor.see('.statusbar-item', 'will pause after the current step');
  repo.write('.git/plan', '');
  await editor.see('.statusbar-item', 'pilot: paused');
  expect(asked()).toEqual(['triage', 'plan']);

  await editor.command('Specrill: Resume Loop');
  await expect.poll(asked).toEqual(['triage', 'plan', 'review']);
  await editor.command('Specrill: Stop Loop');
  await editor.see('.statusbar-item', 'pilot: stopping');
  repo.write('.git/review', '');
  await editor.see('.statusbar-item', 'pilot: ADVANCED');
  expect(asked()).toEqual(['triage', 'plan', 'review']);
}
