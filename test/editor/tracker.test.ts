import { expect } from 'vitest';
import { SPEC } from '../support/lamp';
import { Repo } from '../support/repo';
import { Board, TOKEN } from '../trackers/board';
import { LINEAR } from '../trackers/linear';
import { Mirror, ROOM } from '../trackers/mirror';
import { photograph } from './window';
import { journey, type Workbench } from './workbench';

journey('a tracker is set up, and specs and issues are kept in step', async (open) => {
  const mirror = new Mirror(Repo.of(ROOM), await Board.start(LINEAR));
  const editor = await open(mirror.repo, {
    file: SPEC,
    env: { SPECRILL_TRACKER_URL: mirror.board.url },
  });
  await editor.showSidebar();
  await linkWithAStoredToken(editor);
  await settleAConflictInADiff(editor, mirror);
  await syncOneWay(editor, mirror);
  await importAndOpenAnIssue(editor, mirror);
});

async function linkWithAStoredToken(editor: Workbench): Promise<void> {
  await editor.command('Specrill: Set Up Tracker');
  await editor.pick('Absent: LINEAR_API_KEY');
  await editor.answer("The team's key", 'WOR');
  await (await editor.see('.monaco-dialog-box .monaco-button', 'Confirm')).click();
  await editor.answer('Enter an API token for', TOKEN);
  await editor.see('.statusbar-item', 'Specs sync with');
  await editor.command('Specrill: Link Spec to Issue');
  await editor.pick('Lamp');
  await editor.answer('Leave it empty', '');
  await editor.row(/Lamp.*WOR-1$/);
}

async function settleAConflictInADiff(editor: Workbench, mirror: Mirror): Promise<void> {
  mirror.editIssue('needs light', 'needs shade');
  mirror.repo.edit(SPEC, 'needs light', 'needs a lamp');
  await editor.row('WOR-1 is behind');
  await editor.command('Specrill: Sync with Tracker');
  await editor.row('WOR-1 has a conflict');
  await (await editor.row('sync conflict')).click();
  await editor.see('.monaco-diff-editor', /needs\sshade/);
  await photograph(editor.page, 'tracker');
  await (await editor.see('.notification-list-item .monaco-button', 'Keep the Spec')).click();
  await editor.row(/Lamp.*WOR-1$/);
  expect(mirror.card.body).toContain('needs a lamp');
}

async function syncOneWay(editor: Workbench, mirror: Mirror): Promise<void> {
  mirror.repo.edit(SPEC, 'Lamp dims', 'Lamp fades');
  await editor.row('WOR-1 is behind');
  await editor.command('Specrill: Push to Tracker');
  await editor.row(/Lamp.*WOR-1$/);
  expect(mirror.card.body).toContain('Lamp fades');

  mirror.editIssue('A room', 'The hall');
  await editor.command('Specrill: Pull from Tracker');
  await expect.poll(() => mirror.spec).toContain('The hall needs a lamp');
}

async function importAndOpenAnIssue(editor: Workbench, { board, repo }: Mirror): Promise<void> {
  board.add({ title: 'Ceiling fan', body: 'The room is hot.' });
  await editor.command('Specrill: New Spec from Issue');
  await editor.answer('Enter an issue', 'WOR-2');
  await editor.see('.tab.active', 'ceiling-fan.md');
  await editor.see('.view-line', /The\sroom\sis\shot/);
  expect(Object.keys(repo.files()).join()).toContain('ceiling-fan.json');

  await editor.rowMenu(/Ceiling fan.*WOR-2/, 'Open Issue');
  await editor.confirm('https://linear.example.test/issue/WOR-2', 'Cancel');
}
