import { describe, expect, test } from 'vitest';
import { planMove, slotOf, type State } from '../../core/trackers/adapters/states';
import type { Destination, Slot } from '../../core/trackers/tracker';
import { Board, type Reply, type Vendor } from './board';
import { trackerContract } from './contract';
import { JIRA_CLOUD, JIRA_DATA_CENTER } from './jira';

const DRAFT = { spec: 'fn-1-lamp', title: 'Lamp', body: 'It glows.' };

async function start(vendor: Vendor, more: Partial<Destination> = {}) {
  const board = await Board.start({ ...vendor, destination: { ...vendor.destination, ...more } });
  const card = board.add();
  const tracker = board.connect();
  const answer = (ending: string, reply: Reply) => {
    board.fault = ({ url }) => (url.pathname.endsWith(ending) ? reply : undefined);
  };
  return { board, card, tracker, answer, issue: await tracker.get('WOR-1') };
}

describe.each([JIRA_CLOUD, JIRA_DATA_CENTER])('$name', (vendor) => {
  trackerContract(vendor);

  test('an issue that the index lacks is found, behind its newest key or past a gap', async () => {
    const { board, tracker } = await start(vendor);
    const index = await Board.start(vendor);
    for (const deleted of [false, true, false]) index.add({ deleted });
    board.add({ labels: ['flow:behind'] });
    for (const deleted of [false, true, true, false, true]) board.add({ deleted });
    const created = await tracker.create(DRAFT);
    board.fault = (request) =>
      request.url.pathname.includes('/search') ? vendor.serve(index, request) : undefined;
    expect(await tracker.find(DRAFT)).toEqual(created);
    expect((await tracker.find({ ...DRAFT, spec: 'behind' }))?.identifier).toBe('WOR-2');
    expect(await tracker.find({ ...DRAFT, spec: 'a" OR labels = "b\\' })).toBeUndefined();
    for (let each = 0; each < 100; each++) board.add();
    await expect(tracker.find({ ...DRAFT, spec: 'x' })).rejects.toThrow('too far behind');
  });

  test('a body is written in one request, with no read that could see a later edit', async () => {
    const { board, card, tracker, issue } = await start(vendor);
    const before = board.requests.length;
    expect([await tracker.setBody(issue, 'a \r\nb\n'), card.body]).toEqual(['a\nb', 'a\nb']);
    expect(board.requests).toHaveLength(before + 1);
    expect(await tracker.setBody(issue, '')).toBe('');
  });
});

test('Cloud refuses the search of Data Center', async () => {
  const { tracker } = await start(JIRA_CLOUD, { isCloud: false });
  await expect(tracker.listOpenIssues('Ready')).rejects.toMatchObject({ detail: { status: 410 } });
});

test('malformed keys are refused before any request', async () => {
  const { board, tracker } = await start(JIRA_CLOUD);
  for (const key of ['..', 'WOR-1/comment', 'WOR-1?a', ''])
    await expect(tracker.get(key)).rejects.toThrow('is not the key of a Jira issue');
  expect(board.requests).toHaveLength(1);
  await expect(start(JIRA_CLOUD, { project: 'A/../B' })).rejects.toThrow('projectKey');
});

test('nothing is created without the issue type, or a description on its screen', async () => {
  const { board, tracker, answer } = await start(JIRA_CLOUD);
  answer('/issuetypes/3', { status: 200, body: { total: 1, fields: [{ fieldId: 'labels' }] } });
  await expect(tracker.create(DRAFT)).rejects.toThrow('lacks the field "description"');
  expect(board.writes).toEqual([]);
  const other = await start(JIRA_CLOUD, { issueType: 'Story' });
  await expect(other.tracker.create(DRAFT)).rejects.toThrow('no issue type "Story", only "Task"');
});

test('a mapped status is written, and a missing transition is left to a person', async () => {
  const statusMap = { backlog: 'ready' };
  const { card, tracker, issue, answer } = await start(JIRA_CLOUD, { statusMap });
  await tracker.setSlot(issue, 'backlog', false);
  expect(card.ready).toBe(true);
  answer('/transitions', { status: 200, body: { transitions: [] } });
  await expect(tracker.setSlot(issue, 'done', false)).rejects.toMatchObject({
    kind: 'unresolved',
    reason: 'WOR-1 has no transition from "Ready" to "Done".',
  });
});

test.each([
  ['Done', "Won't Do", 'cancelled'],
  ['Won’t Fix', 'Done', 'cancelled'],
  ['Closed', 'Fixed', 'done'],
])('the status %s with the resolution %s is %s', async (name, resolution, slot) => {
  const { tracker, answer } = await start(JIRA_CLOUD);
  const status = { id: '9', name, statusCategory: { key: 'done' } };
  const fields = { summary: '', status, resolution: { name: resolution } };
  answer('/WOR-1', { status: 200, body: { id: '1', key: 'WOR-1', fields } });
  expect((await tracker.get('WOR-1')).slot).toBe(slot);
});

test('a site may lack the ready status, the link type or linking as a whole', async () => {
  const { board, card, tracker, issue, answer } = await start(JIRA_DATA_CENTER);
  board.hasReadyLane = board.hasRelations = false;
  expect([await tracker.listOpenIssues('Ready'), await tracker.blockers(issue)]).toEqual([
    undefined,
    undefined,
  ]);
  answer('/issueLinkType', { status: 404 });
  expect(await tracker.blockers(issue)).toBeUndefined();
  answer('/remotelink', { status: 403 });
  const url = 'https://example.test/pull/7';
  expect([await tracker.linkPr(issue, url), await tracker.linkPr(issue, url)]).toEqual([
    true,
    false,
  ]);
  expect(card.comments.map(({ body }) => body)).toEqual([`Flow-Next PR: ${url}`]);
  const other = await start(JIRA_CLOUD, { blocksLinkType: 'Gates' });
  await expect(other.tracker.blockers(issue)).rejects.toThrow('no link type "Gates"');
});

test('a failed login and a rate limit are read from their headers', async () => {
  const { board, tracker } = await start(JIRA_CLOUD);
  board.failOnce({ status: 404, headers: { 'x-seraph-loginreason': 'AUTHENTICATED_FAILED' } });
  await expect(tracker.get('WOR-1')).rejects.toMatchObject({ kind: 'auth' });
  board.failOnce({ status: 429, headers: { 'x-ratelimit-reset': '2999-01-01T00:00Z' } });
  await expect(tracker.get('WOR-1')).rejects.toMatchObject({ kind: 'rate-limited' });
});

describe('states', () => {
  const state = (name: string, kind: Slot): State => ({ id: `id-${name}`, name, kind });
  const open = state('Open', 'todo');
  const doing = state('Doing', 'in_progress');
  const testing = state('Preview', 'in_progress');

  test('an optional slot falls back, and an issue that is there already stays', () => {
    expect(planMove(doing, 'backlog', [open, doing], {})).toBe(open);
    expect(planMove(open, 'in_review', [open, doing], {})).toBe(doing);
    expect(planMove(testing, 'in_review', [open, doing, testing], {})).toBeUndefined();
  });

  test('a choice that only a person can make names the candidates', () => {
    const all = [open, doing, testing];
    expect(() => planMove(open, 'in_progress', all, {})).toThrow(
      /"Doing" and "Preview".*tracker\.perTracker\.statusMap/,
    );
    expect(() => planMove(open, 'done', all, {})).toThrow('None of the states');
    expect(() => planMove(open, 'done', all, { done: 'Gone' })).toThrow('no state "Gone"');
    expect(planMove(open, 'in_progress', all, { in_review: 'id-Preview' })).toBe(doing);
  });

  test('a state that is mapped twice reads as the required slot, and is not written again', () => {
    const statusMap = { backlog: 'Open', todo: 'Open' };
    expect(slotOf(open, statusMap)).toBe('todo');
    expect(planMove(open, 'backlog', [open], statusMap)).toBeUndefined();
  });
});
