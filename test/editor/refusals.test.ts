import fs from 'node:fs';
import { expect, vi } from 'vitest';
import { LAMP, TASK_1 } from '../support/lamp';
import { Repo } from '../support/repo';
import { answerOf, finding, Reviewer } from '../support/reviewer';
import { photograph } from './window';
import { journey, type Workbench } from './workbench';

interface Scene {
  readonly editor: Workbench;
  readonly repo: Repo;
  /** Holds the workspace file and the agent. */
  readonly home: Repo;
  readonly reviewer: Reviewer;
  readonly setAgent: (command: unknown) => void;
}

const ANSWER = answerOf('NEEDS_WORK', { findings: [finding({ path: 'src/gone.ts' })] });

journey('a refusal has a way forward, and a slip loses nothing', async (open) => {
  const reviewer = new Reviewer({ answer: ANSWER });
  const repo = Repo.of(`${LAMP}\n    === specs/fn-2-shade.md\n    # Shade`).write(
    '.flow/specrill.json',
    JSON.stringify({ agents: { mine: [reviewer.home.path('mine')] } }),
  );
  repo.commit('Plan');
  repo.git('switch', '-qc', 'wiring');
  repo.write('src/switch.ts', '1').commit('Wire it\n\nTask: fn-1-lamp.1\nCo-authored-by: mine');
  repo.write('NOTES', '').commit('Tidy');
  repo.must('block', 'fn-1.1', '--reason', 'No wire.');

  const [home, further] = [new Repo(), Repo.of()];
  const folders = [{ path: repo.root }, { path: further.root, name: 'further' }];
  const setAgent = (command: unknown) =>
    void home.write(
      'both.code-workspace',
      JSON.stringify({ folders, settings: { 'specrill.agent.command': command } }),
    );
  setAgent('claude --fast');
  const editor = await open(repo, {
    folder: home.path('both.code-workspace'),
    settings: { 'terminal.integrated.gpuAcceleration': 'off' },
  });
  const scene = { editor, repo, home, reviewer, setAgent };

  await startAndFinish(scene);
  await review(scene);
  await resetAndClose(scene);
  await addTopic(scene);
  await handOver(scene);

  await run(editor, 'Initialise Project', 'further');
  await expect.poll(() => further.has('.flow/meta.json')).toBe(true);
});

async function startAndFinish({ editor, repo }: Scene): Promise<void> {
  await run(editor, 'Start Task', 'Wire the switch');
  await editor.see(TOAST, 'is blocked. Unblock it first.');
  await photograph(editor.page, 'refusal');
  await press(editor, 'is blocked', 'Unblock and Start');
  await editor.see('.statusbar-item', 'fn-1.1 Wire the switch');

  await run(editor, 'Mark Task Done', 'Wire the switch');
  await editor.answer('What was done', 'Wired with care.');
  await editor.see('.quick-input-title', 'Which commits');
  await editor.page.keyboard.press('Escape');
  await run(editor, 'Mark Task Done', 'Wire the switch');
  await editor.see('.quick-input-message', 'What was done');
  expect(await editor.input.inputValue()).toBe('Wired with care.');
  await editor.page.keyboard.press('Enter');
  await editor.see('.quick-input-list .monaco-list-row', /Wire it.*names this task/);
  await photograph(editor.page, 'commits');
  await editor.page.keyboard.press('Enter');
  await editor.answer('Which test', 'npm test');
  const own = repo.git('rev-parse', 'HEAD~').trim();
  await expect.poll(() => repo.read(TASK_1)).toContain(`- Commits: ${own}\n`);
  expect(repo.read(TASK_1)).toContain('Wired with care.');
}

async function review({ editor, reviewer }: Scene): Promise<void> {
  await run(editor, 'Review Task', 'Wire the switch');
  await editor.pick('mine');
  await editor.see(TOAST, 'mine is reviewing work by "mine"');
  await editor.row(/Review of fn-1\.1.*same model/);
  await (await editor.row('Level goes negative')).click();
  await editor.see(TOAST, /src\/gone\.ts does not exist/);

  const go = reviewer.home.path('go');
  reviewer.will({ answer: ANSWER, shell: `until [ -e "${go}" ]; do sleep 0.1; done` });
  await run(editor, 'Review Task', 'Wire the switch');
  await editor.pick('mine');
  await press(editor, 'has changed since its last review', 'Review Again');
  await editor.see(TOAST, 'mine is reviewing fn-1-lamp.1');
  await run(editor, 'Review Task', 'Wire the switch');
  await editor.see('.statusbar-item', 'Review Task is already running');
  fs.writeFileSync(go, '');
  await editor.see(TOAST, 'NEEDS_WORK');
  expect(reviewer.calls).toHaveLength(2);
}

async function resetAndClose({ editor, repo }: Scene): Promise<void> {
  await run(editor, 'Reset Task', 'Wire the switch');
  await editor.confirm(/evidence will be erased: commit \w{7} and the test "npm test"/, 'Cancel');
  await run(editor, 'Close Spec', 'Shade');
  await editor.confirm('It has no tasks', 'Cancel');
  expect(repo.must('show', 'fn-1.1')).toMatchObject({ status: 'done' });
  expect(repo.must('show', 'fn-2')).toMatchObject({ status: 'open' });

  await run(editor, 'Reset Task', 'Wire the switch');
  await editor.confirm('Reset fn-1-lamp.1?', 'Reset');
  await expect.poll(() => repo.read(TASK_1)).not.toContain('npm test');
  await run(editor, 'Close Spec', 'Shade');
  await editor.confirm('Close fn-2-shade?', 'Close Spec');
  await expect.poll(() => repo.read('.flow/specs/fn-2-shade.json')).toContain('"done"');

  // This button is another command, on the same spec.
  await run(editor, 'Close Spec', 'fn-1');
  await press(editor, 'has unfinished tasks', 'Retire Spec');
  await editor.see('.quick-input-list .monaco-list-row', 'Superseded');
  await editor.page.keyboard.press('Escape');
}

async function addTopic({ editor, repo }: Scene): Promise<void> {
  await run(editor, 'Add Topic');
  await editor.answer('Enter an id', 'no spaces');
  await editor.see(TOAST, 'is not a valid id');
  expect([repo.has('.Knowledge'), repo.has('.gitignore')]).toEqual([false, false]);
}

async function handOver({ editor, repo, home, setAgent }: Scene): Promise<void> {
  const { page } = editor;
  const hand = () => run(editor, 'Hand Task to Agent', 'Fit the dimmer');
  const status = () => repo.must('show', 'fn-1.2').status;
  const writeAgent = (script: string) => {
    fs.chmodSync(home.write('agent', `#!/bin/sh\n${script}\n`).path('agent'), 0o755);
  };
  const step = (id: string) => page.locator(`.getting-started-step[data-step-id$="#${id}"]`);
  const ticks = (id: string) => step(id).locator('.codicon.complete').count();
  await editor.command('Welcome: Open Walkthrough');
  await editor.pick('Get started with Specrill');
  await step('handToAgent').waitFor();

  await hand();
  await editor.see(TOAST, '"specrill.agent.command" must be a list of words');
  setAgent([home.path('agent')]);
  // The editor reads its settings again in its own time.
  await vi.waitFor(async () => {
    await hand();
    await page.locator(TOAST, { hasText: 'was not found' }).waitFor({ timeout: 5000 });
  }, 60_000);
  expect([status(), await ticks('handToAgent')]).toEqual(['todo', 0]);

  writeAgent('echo Not logged in; exit 3');
  await hand();
  const failure = /stopped with exit code 3.*specrill\.agent\.command/;
  await editor.see(TOAST, failure);
  await editor.see('.xterm-rows', /Not\slogged\sin/);
  await photograph(page, 'failed-agent');
  await expect.poll(() => ticks('handToAgent')).toBe(1);
  expect(status()).toBe('in_progress');
  await press(editor, failure, 'Release Task');
  await expect.poll(status).toBe('todo');

  writeAgent(`echo started >> "${home.path('starts')}"; echo At work; read -r _`);
  await editor.command('Notifications: Clear All Notifications');
  await editor.command('View: Close All Editors');
  await editor.show('.flow/tasks/fn-1-lamp.2.md');
  await (await editor.see('.codelens-decoration a', /Hand\sto\sagent/i)).dblclick();
  await editor.see('.xterm-rows', /At\swork/);
  await editor.command('View: Toggle Panel Visibility');
  await hand();
  await editor.see('.statusbar-item', 'An agent already has fn-1-lamp.2');
  await editor.see('.xterm-rows', /At\swork/);
  expect(home.read('starts')).toBe('started\n');
}

const TOAST = '.notification-toast';

/** At most three toasts show, so the earlier ones go first. */
async function run(editor: Workbench, title: string, choice?: string): Promise<void> {
  if (await editor.page.locator(TOAST).count())
    await editor.command('Notifications: Clear All Notifications');
  await editor.command(`Specrill: ${title}`);
  await editor.see('.quick-input-title', title);
  if (choice) await editor.pick(choice);
}

async function press(editor: Workbench, text: string | RegExp, button: string): Promise<void> {
  const toast = await editor.see(TOAST, text);
  await editor.letToastsPass();
  await toast.getByRole('button', { name: button }).click();
}
