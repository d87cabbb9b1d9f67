import fs from 'node:fs';
import { expect } from 'vitest';
import { Repo } from '../support/repo';
import { photograph } from './window';
import { exampleRepo, journey, type Workbench } from './workbench';

const SPEC = '.flow/specs/fn-1-reservations.md';
const TASK = '.flow/tasks/fn-1-reservations.2.md';

journey('the example is navigated, followed across work trees and filtered', async (open) => {
  const repo = exampleRepo().edit(
    SPEC,
    '\n\n## Boundaries',
    '\n- **R5:** SUPERSEDED by R4\n\n## Boundaries',
  );
  const agent = new Repo().write('agent', '#!/bin/sh\nprintf %s "$2" > "$1"\nread -r _\n');
  fs.chmodSync(agent.path('agent'), 0o755);
  const editor = await open(repo, {
    file: TASK,
    settings: {
      'editor.hover.above': false,
      'specrill.agent.command': [agent.path('agent'), agent.path('prompt')],
    },
  });
  await navigate(editor);
  await editor.show(TASK);
  await editor.command('File: Revert File');
  await editor.show(SPEC);
  await followAnotherWorkTree(editor, repo, agent);
  await editor.command('Terminal: Kill All Terminals');
  await filter(editor);
});

/** Completion, hover, definition, the lens and strike-through. */
async function navigate(editor: Workbench): Promise<void> {
  const { page } = editor;
  await editor.see('.view-line', /A\sreservation\slapses/);

  await editor.goTo(2, 15);
  await page.keyboard.type(', ');
  await editor.see('.suggest-widget .monaco-list-row.focused', /R4.*Cancelling frees/);
  await photograph(page, 'completion');
  await page.keyboard.press('Enter');
  await editor.see('.view-line', /R4.*Cancelling/);

  await editor.goTo(2, 14);
  await editor.command('Show or Focus Hover');
  await editor.see('.monaco-hover', /R3 · planned.*Frozen: the spec was reviewed in/s);
  await photograph(page, 'hover');
  await page.keyboard.press('Escape');

  await page.keyboard.press('F12');
  await editor.see('.tab.active', 'fn-1-reservations.md');
  await editor.see('.statusbar-item', 'Ln 11, Col 5');
  const lens = await editor.see('.codelens-decoration a', /done\s·\s○\sclaimed\s·\sfn-1\.1/);
  await editor.see('.view-line .mtks', 'SUPERSEDED');
  await photograph(page, 'lenses');
  await lens.click();
  await editor.see('.tab.active', 'fn-1-reservations.1.md');

  // With no spec or task in view, Go To asks. No label has these characters, so the search decides.
  await page.keyboard.press('Control+n');
  await editor.see('.tab.active', 'Untitled-1');
  await editor.command('Specrill: Go to Spec or Task');
  await editor.see('.quick-input-title', 'Go to Spec or Task');
  await editor.input.fill('fn_1_r3');
  await editor.see('.quick-input-list .monaco-list-row.focused', 'fn-1 R3');
  await page.keyboard.press('Enter');
  await editor.see('.statusbar-item', 'Ln 11, Col 5');
}

/** Its claim and its verdict show live, and the other task is handed to an agent. */
async function followAnotherWorkTree(editor: Workbench, repo: Repo, agent: Repo): Promise<void> {
  await editor.showSidebar();
  await editor.row(/Lapse uncollected.*next/);

  const other = repo.worktree('agent');
  other.run(['start', 'fn-1.2'], { env: { FLOW_ACTOR: 'night-agent' } });
  await editor.row(/Lapse uncollected.*in progress · night-agent/);
  other.run(['verdict', 'record'], {
    input: 'PILOT_VERDICT=ADVANCED spec=fn-1-reservations stage=work reason="claimed task 2"\n',
  });
  const status = await editor.see('.statusbar-item', 'pilot: ADVANCED · fn-1');
  await editor.see('.codelens-decoration', 'in-progress');
  await photograph(editor.page, 'sidebar');
  await status.click();
  await editor.pick('claimed task 2');

  await editor.rowAction('Cancel a reservation', 'Hand Task to Agent');
  await expect
    .poll(() => agent.has('prompt') && agent.read('prompt'))
    .toMatch(/^Carry out task fn-1-reservations\.3.*Add the button/s);
  expect(repo.must('show', 'fn-1.3')).toMatchObject({ status: 'in_progress' });
}

async function filter(editor: Workbench): Promise<void> {
  const idle = editor.page
    .getByRole('tree', { name: 'Specs' })
    .locator('.monaco-list-row', { hasText: 'fn-2 ' });
  // The tree draws only the rows that fit.
  await (await editor.row('Reserve a tool')).locator('.monaco-tl-twistie').click();
  await idle.waitFor();
  await editor.command('Specrill: Filter Specs');
  await editor.pick('With a task in progress');
  await idle.waitFor({ state: 'hidden' });
  await editor.row('Reserve a tool');
  await editor.command('Specrill: Clear Filter');
  await idle.waitFor();
}
