import fs from 'node:fs';
import { expect } from 'vitest';
import { parseFixture } from '../support/fixture';
import { SPEC } from '../support/lamp';
import { Repo } from '../support/repo';
import { photograph } from './window';
import { journey, type Workbench } from './workbench';

const FAN = '.flow/specs/fn-2-fan.md';

journey('specs and tasks go through every stage of their lives', async (open) => {
  const repo = Repo.of();
  repo.must('init');
  repo.must('spec', 'create', '--title', 'Lamp');
  const agent = new Repo().write('agent', '#!/bin/sh\nprintf %s "$2" > "$1"\n');
  fs.chmodSync(agent.path('agent'), 0o755);
  const prompt = () => agent.has('prompt') && agent.read('prompt');
  const settings = { 'specrill.agent.command': [agent.path('agent'), agent.path('prompt')] };
  // code-server drops a machine's setting from the user's file once a task has run.
  repo.write('.vscode/settings.json', JSON.stringify(settings)).commit();
  const editor = await open(repo);
  await editor.showSidebar();
  await followTheNextStep(editor, repo, prompt);
  await blockAndCopyATask(editor, repo);
  await shapeASecondSpec(editor, repo);
  await startRetireAndReopen(editor, repo);
  await renumberATwin(editor, repo);
});

/** From a blank spec to an agent at work on its branch. */
async function followTheNextStep(
  editor: Workbench,
  repo: Repo,
  prompt: () => string | false,
): Promise<void> {
  await (await editor.see('.statusbar-item', 'Next: write fn-1')).click();
  const goal =
    repo
      .read(SPEC)
      .split('\n')
      .findIndex((line) => line.startsWith('## Goal')) + 1;
  await editor.see('.statusbar-item', `Ln ${goal}, Col 1`);
  await (await editor.see('.notification-toast .monaco-button', 'Hand to Agent')).click();
  await expect.poll(prompt).toMatch(/^Do this step of fn-1-lamp: .*needs a goal/);

  repo.must('spec', 'add-criterion', 'fn-1', 'Lamp turns on.');
  repo.must('task', 'create', '--spec', 'fn-1', '--title', 'Wire it', '--satisfies', 'R1');
  await (await editor.row('Next: branch for fn-1')).click();
  await editor.see('.monaco-dialog-box', 'git switch --create fn-1-lamp');
  await (await editor.see('.monaco-dialog-box .monaco-button', 'Run')).click();
  await editor.row('Next: work on fn-1.1');
  expect(repo.git('branch', '--show-current')).toBe('fn-1-lamp');
  await photograph(editor.page, 'next-step');

  await editor.command('Specrill: Do Next Step');
  await expect.poll(prompt).toMatch(/^Carry out task fn-1-lamp\.1/);
  expect(await editor.page.locator('.notification-toast .codicon-warning').count()).toBe(0);
}

async function blockAndCopyATask(editor: Workbench, repo: Repo): Promise<void> {
  await editor.command('Terminal: Kill All Terminals');
  await editor.command('Specrill: Block Task');
  await editor.pick('Wire it');
  await editor.answer('Why is the task blocked?', 'No wire in stock.');
  await expect
    .poll(() => repo.must('show', 'fn-1.1'))
    .toMatchObject({ status: 'blocked', blocked_reason: 'No wire in stock.' });
  await editor.command('Specrill: Unblock Task');
  await editor.pick('Wire it');
  await expect.poll(() => repo.must('show', 'fn-1.1')).toMatchObject({ status: 'in_progress' });

  await editor.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await editor.command('Specrill: Copy Task Context');
  await editor.pick('Wire it');
  await expect
    .poll(() => editor.page.evaluate('navigator.clipboard.readText()'))
    .toMatch(/Wire it.*Lamp turns on/s);
}

async function shapeASecondSpec(editor: Workbench, repo: Repo): Promise<void> {
  const shown = () => repo.must('show', 'fn-2');
  repo.must('spec', 'create', '--title', 'Fan');
  repo.write(
    FAN,
    '# Fan\n## Goal & Context\nAir.\n## Acceptance Criteria\n- Fan spins.\n- Fan stops.\n',
  );
  await editor.command('Specrill: Number These Criteria');
  await editor.pick('Fan');
  await expect.poll(() => repo.read(FAN)).toContain('- **R1:** Fan spins.\n- **R2:** Fan stops.');

  await editor.command('Specrill: Mark Spec Ready');
  await editor.pick('Fan');
  await expect.poll(shown).toMatchObject({ ready: true });
  await editor.command('Specrill: Mark Spec Not Ready');
  await editor.pick('Fan');
  await expect.poll(shown).toMatchObject({ ready: false });

  repo.must('task', 'create', '--spec', 'fn-1', '--title', 'Test it');
  await editor.row(/0\/2 · fn-1 Lamp/);
  await editor.command('Specrill: Add Dependency');
  await editor.pick('Test it');
  await editor.see('.quick-input-title', 'fn-1-lamp.2 depends on');
  await editor.pick('Wire it');
  await expect
    .poll(() => repo.must('show', 'fn-1.2'))
    .toMatchObject({ depends_on: ['fn-1-lamp.1'] });
  await editor.command('Specrill: Add Dependency');
  await editor.pick('Lamp');
  await editor.see('.quick-input-title', 'fn-1-lamp depends on');
  await editor.pick('Fan');
  await expect
    .poll(() => repo.must('show', 'fn-1'))
    .toMatchObject({ depends_on_epics: ['fn-2-fan'] });
}

async function startRetireAndReopen(editor: Workbench, repo: Repo): Promise<void> {
  const shown = () => repo.must('show', 'fn-2');
  repo.git('switch', '--quiet', '--create', 'fn-2-fan');
  await editor.show(FAN);
  await editor.see('.statusbar-item', 'Next: plan fn-2');
  await editor.clickLens('Start without a plan');
  await expect
    .poll(shown, { timeout: 60_000 })
    .toMatchObject({ no_plan: true, tasks: [{ status: 'in_progress' }] });

  await editor.command('Specrill: Retire Spec');
  await editor.pick('Fan');
  await editor.pick('Moot');
  await expect
    .poll(shown, { timeout: 60_000 })
    .toMatchObject({ retired: { reason: 'moot' }, tasks: [{ status: 'retired' }] });

  await editor.command('Specrill: Reopen Spec');
  await editor.pick('Fan');
  await expect.poll(shown, { timeout: 60_000 }).toMatchObject({ status: 'open' });
}

/** Two branches each took the number 2. */
async function renumberATwin(editor: Workbench, repo: Repo): Promise<void> {
  const twin = parseFixture('=== specs/fn-2-bell.md\n# Bell\n');
  repo.writeAll(twin.files);
  await editor.command('Specrill: Renumber Spec');
  await editor.pick('Bell');
  await editor.confirm('Renumber fn-2-bell as fn-3-bell?', 'Renumber');
  await editor.see('.tab.active', 'fn-3-bell.md');
  expect(repo.has('.flow/specs/fn-2-bell.md')).toBe(false);
  expect(repo.must('show', 'fn-2')).toMatchObject({ id: 'fn-2-fan' });
}
