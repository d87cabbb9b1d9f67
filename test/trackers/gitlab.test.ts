import { expect, test } from 'vitest';
import { Board } from './board';
import { trackerContract } from './contract';
import { GITLAB, NOTE_AUTHORS, PROJECT_ID } from './gitlab';

trackerContract(GITLAB);

const ROW = { id: 1, references: { full: 'a/b#1' }, web_url: '', title: '', labels: [] };

async function start(project = GITLAB.destination.project) {
  const board = await Board.start({ ...GITLAB, destination: { project, statusMap: {} } });
  board.add();
  board.add();
  const tracker = board.connect();
  return { board, tracker, one: await tracker.get('#1'), two: await tracker.get('#2') };
}

test('without the licence a plain relation is made, which shows at both ends', async () => {
  const { board, tracker, one, two } = await start();
  board.hasRelations = false;
  await tracker.block(one, two);
  expect([await tracker.blockers(one), await tracker.blockers(two)]).toEqual([[two.id], [one.id]]);
  await tracker.unblock(one, two.id);
  expect(board.card(1).blockedBy).toEqual([]);
});

test('the Community Edition gets a plain relation too, and a lack of rights does not', async () => {
  const { board, tracker, one, two } = await start();
  board.hasRelations = false;
  board.failOnce({ status: 403, body: { message: '403 Forbidden' } }, 'write');
  await expect(tracker.block(one, two)).rejects.toMatchObject({ kind: 'rejected' });
  board.failOnce(
    { status: 400, body: { error: 'link_type does not have a valid value' } },
    'write',
  );
  await tracker.block(one, two);
  expect(board.card(1).blockedBy).toEqual([2]);
});

test('system and internal notes are skipped, and a short page is not the last', async () => {
  const { board, tracker, one } = await start();
  for (const author of Object.values(NOTE_AUTHORS))
    for (let each = 0; each < 40; each++) board.say(board.card(1), 'Unseen', author);
  board.say(board.card(1), 'Seen');
  expect(await tracker.comments(one)).toMatchObject([{ body: 'Seen' }]);
});

test('a quick action is escaped once, and code is left alone', async () => {
  const { board, tracker, one } = await start();
  const code = '````\n```\n/bin/sh\n````';
  const body = `/close\n${code}\n- a\n  \`\`\`\n/assign me\r\nand/or`;
  const escaped = `\\/close\n${code}\n- a\n  \`\`\`\n\\/assign me\nand/or`;
  expect((await tracker.create({ spec: 'fn-1', title: 'A', body })).body).toBe(escaped);
  expect(await tracker.setBody(one, body)).toBe(escaped);
  expect(await tracker.setBody(one, escaped)).toBe(escaped);
  await tracker.comment(one, body);
  expect(board.card(1).comments).toMatchObject([{ body: escaped }]);
  const url = new URL(`${board.url}/api/v4/projects/${PROJECT_ID}/issues/1/notes`);
  const request = { method: 'POST', url, headers: {}, body: { body } };
  expect(() => GITLAB.serve(board, request)).toThrow('quick action');
});

test.each([
  { labels: ['status:wontfix'] },
  { moved_to_id: 7 },
  { _links: { closed_as_duplicate_of: 'https://example.test/7' } },
])('an issue closed with %j is cancelled', async (fields) => {
  const { board, tracker } = await start();
  board.failOnce({ status: 200, body: { ...ROW, state: 'closed', ...fields } });
  expect((await tracker.get('#1')).slot).toBe('cancelled');
});

test('a slot that holds is not written, and an ignored label is reported', async () => {
  const { board, tracker, one } = await start();
  await tracker.setSlot(one, 'todo', false);
  expect(board.writes).toEqual([]);
  board.failOnce({ status: 200, body: { ...ROW, state: 'opened' } });
  await expect(tracker.setSlot(one, 'in_review', false)).rejects.toThrow('did not put the label');
});

test('the ready issues have any spelling of the label, and no longer name', async () => {
  const { board, tracker } = await start();
  board.add({ ready: true, labels: ['ready'] });
  board.card(1).labels = ['ready'];
  board.card(2).labels = ['not ready'];
  expect((await tracker.listOpenIssues('READY'))?.map(({ id }) => id).sort()).toEqual([
    '9001',
    '9003',
  ]);
});

test('a comma in a spec makes no second label, and a longer link is another link', async () => {
  const { tracker, one } = await start();
  expect((await tracker.create({ spec: 'a,b', title: 'A', body: '' })).labels).toHaveLength(1);
  await tracker.linkPr(one, 'https://example.test/70');
  expect(await tracker.linkPr(one, 'https://example.test/7')).toBe(true);
});

test('a rate limit that names no end lasts a minute', async () => {
  const { board, tracker } = await start();
  board.failOnce({ status: 429 });
  await expect(tracker.verify()).rejects.toThrow('in 60 seconds');
});

test('a project given by id knows its own issues from those of others', async () => {
  const { tracker, one } = await start(String(PROJECT_ID));
  expect(await tracker.get(GITLAB.identifier(1))).toEqual(one);
  await expect(tracker.get('acme/shop#1')).rejects.toThrow('is not an issue of "acme/web/shop"');
  for (const project of ['..', 'a%2Fb', 'a/b?c', ''])
    await expect(start(project)).rejects.toThrow('is not a valid GitLab project name');
});
