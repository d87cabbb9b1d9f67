import { expect } from 'vitest';
import { LAMP_SPEC, SPEC } from '../support/lamp';
import { Repo } from '../support/repo';
import { journey } from './workbench';

journey('a spec is started without a plan, retired and reopened', async (open) => {
  const repo = Repo.of(LAMP_SPEC);
  repo.commit();
  const shown = () => repo.must('show', 'fn-1');
  const editor = await open(repo, { file: SPEC });
  await editor.see('.statusbar-item', 'Next: fn-1');
  await editor.clickLens('Start without a plan');
  await expect
    .poll(shown, { timeout: 60_000 })
    .toMatchObject({ no_plan: true, tasks: [{ status: 'in_progress' }] });

  await editor.command('Specrill: Retire Spec');
  await editor.pick('fn-1');
  await editor.pick('Moot');
  await expect
    .poll(shown, { timeout: 60_000 })
    .toMatchObject({ retired: { reason: 'moot' }, tasks: [{ status: 'retired' }] });

  await editor.command('Specrill: Reopen Spec');
  await editor.pick('fn-1');
  await expect.poll(shown, { timeout: 60_000 }).toMatchObject({ status: 'open' });
});
