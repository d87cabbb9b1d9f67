import { expect, test } from 'vitest';
import type { Destination } from '../../core/trackers/tracker';
import { describeCorpus } from '../support/corpus';
import { Board } from './board';
import { trackerContract } from './contract';
import { LINEAR, linearError } from './linear';

const DRAFT = { spec: 'fn-1-lamp', title: 'Lamp', body: 'It glows.' };

async function start(more: Partial<Destination> = {}) {
  const board = await Board.start({ ...LINEAR, destination: { ...LINEAR.destination, ...more } });
  const card = board.add();
  const tracker = board.connect();
  return { board, card, tracker, issue: await tracker.get('WOR-1') };
}

trackerContract(LINEAR);

describeCorpus("validation against Linear's schema", () => {
  test.each([
    ['{ issue(id: "WOR-1") { nonesuch } }', {}, 'Cannot query field "nonesuch"'],
    [
      'mutation ($input: CommentCreateInput!) { commentCreate(input: $input) { success } }',
      { input: { text: 'Hello' } },
      'Field "text" is not defined',
    ],
  ])('%s is refused', async (query, variables, message) => {
    const board = await Board.start(LINEAR);
    const url = new URL('/graphql', board.url);
    const request = { method: 'POST', url, headers: {}, body: { query, variables } };
    expect(() => LINEAR.serve(board, request)).toThrow(message);
  });
});

test('the stand-in normalises Markdown, once', () => {
  const stored = LINEAR.rewrite('# A\n- _b_ [c] `_d_` [e](f) g_h_i\n- [ ] j\n<!-- WOR-1 -->\n');
  expect(stored.replace(/ id=".*"/, '')).toBe(
    '# A\n\n* *b* \\[c\\] `_d_` [e](f) g_h_i\n* [ ] j\n<!-- <issue>WOR-1</issue> -->',
  );
  expect(LINEAR.rewrite(stored)).toBe(stored);
});

test('a marker is read back without the tags around its key', async () => {
  const { card, tracker, issue } = await start();
  const marker = '<!-- flow-next:sync issue=WOR-1 evt=work_done -->';
  await tracker.comment(issue, marker);
  expect(card.comments[0]?.body).toContain('<issue ');
  expect((await tracker.comments(issue))[0]?.body).toBe(marker);
});

test('a label whose reply was lost is used, and an issue in the trash is not found', async () => {
  const { board, tracker } = await start({ projectId: 'a-project' });
  board.failOnce('lose', 'write');
  await expect(tracker.create(DRAFT)).rejects.toMatchObject({ kind: 'unreachable' });
  const issue = await tracker.create(DRAFT);
  expect(issue.labels).toEqual(['flow:fn-1-lamp']);
  expect(board.writes).toHaveLength(2);
  expect(board.writes[1]?.body).toMatchObject({ variables: { input: { projectId: 'a-project' } } });
  board.card(2).deleted = true;
  expect(await tracker.find(DRAFT)).toBeUndefined();
  await expect(tracker.setBody(issue, 'More')).rejects.toMatchObject({ kind: 'not-found' });
});

test('labels are read past their first page', async () => {
  const { card, tracker } = await start();
  card.labels = Array.from({ length: 30 }, (_, index) => `label-${index}`);
  expect((await tracker.get('WOR-1')).labels).toEqual(card.labels);
});

test('an issue in Ready is not moved for todo, and a team may lack that state', async () => {
  const { board, card, tracker, issue } = await start();
  card.ready = true;
  await tracker.setSlot(issue, 'todo', false);
  expect(board.writes).toEqual([]);
  board.hasReadyLane = false;
  expect(await tracker.listOpenIssues('Ready')).toBeUndefined();
});

test.each([
  [linearError(200, 'FORBIDDEN', 'No write scope'), 'Linear rejected the request: No write scope'],
  [{ status: 200, body: { data: { issueUpdate: { success: false } } } }, 'No reason was given'],
  [linearError(200, 'AUTHENTICATION_ERROR', 'No'), 'rejected the token'],
  [linearError(200, 'RATELIMITED', 'No'), 'rate limit'],
  [linearError(503, 'INTERNAL', 'No'), 'HTTP 503'],
])('a failure in the body is not taken for success (%#)', async (reply, message) => {
  const { board, tracker, issue } = await start();
  board.failOnce(reply);
  await expect(tracker.setBody(issue, 'More')).rejects.toThrow(message);
});

test('a team is named by key or id, and what is missing or malformed is refused', async () => {
  const { tracker } = await start({ project: '00000001-0000-4000-8000-000000000001' });
  expect(await tracker.verify()).toBe('Workshop');
  await expect(tracker.get('WOR-9')).rejects.toMatchObject({ kind: 'not-found' });
  await expect(tracker.get('#9')).rejects.toThrow('is not the key or id of a Linear issue');
  await expect((await start({ project: 'NONE' })).tracker.verify()).rejects.toThrow('no such team');
  await expect(start({ project: 'a b' })).rejects.toThrow('teamId');
});

test.for(['duplicate', 'canceled'])(
  'the state Duplicate, of the type %s, is cancelled',
  async (type) => {
    const { board, tracker, issue } = await start();
    const labels = { nodes: [], pageInfo: { hasNextPage: false, endCursor: null } };
    const state = { id: 'state', name: 'Duplicate', type };
    const row = { ...issue, description: '', trashed: false, state, labels };
    board.failOnce({ status: 200, body: { data: { issue: row } } });
    expect((await tracker.get('WOR-1')).slot).toBe('cancelled');
  },
);
