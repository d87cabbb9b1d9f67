import { expect, test } from 'vitest';
import { Board, type Vendor } from './board';
import { trackerContract } from './contract';
import { GITHUB, gitHubFor, type LabelledCard } from './github';
import { checkRequest } from './github-openapi';

trackerContract(GITHUB);

const DRAFT = { spec: 'fn-1-lamp', title: 'Lamp', body: 'It glows.' };

async function start(vendor: Vendor = GITHUB) {
  const board = await Board.start(vendor);
  return { board, tracker: board.connect(), add: (card: Partial<LabelledCard>) => board.add(card) };
}

test.each([
  ['PUT', '/issues/1', {}, 'no operation'],
  ['GET', '/issues/one', undefined, 'issue_number must be integer'],
  ['GET', '/issues?state=opened', undefined, 'allowed values'],
  ['GET', '/issues?label=bug', undefined, 'additional properties'],
  ['GET', '/issues/1', {}, 'body must be null'],
  ['POST', '/issues', { body: 'x' }, "required property 'title'"],
  ['POST', '/issues', { title: 'x', description: 'x' }, 'additional properties'],
  ['POST', '/issues/1/dependencies/blocked_by', { issue_id: '7' }, 'must be integer'],
])('the description refuses %s %s %j', (method, path, body, reason) => {
  const url = new URL(`https://example.test/repos/acme/shop${path}`);
  expect(() => checkRequest({ method, url, body })).toThrow(reason);
});

test('without push access a lost create is found, and no lookalike is', async () => {
  const { board, tracker, add } = await start(gitHubFor('reader'));
  await tracker.create({ ...DRAFT, spec: 'fn-2-lamp' });
  const body = board.card(1).body.replace('fn-2', 'fn-1');
  add({ body, author: 'stranger' });
  add({ body, author: 'specrill-user', isPull: true, labels: ['flow:fn-1-lamp'] });
  expect(await tracker.find(DRAFT)).toBeUndefined();
  board.failOnce('lose', 'write');
  await expect(tracker.create(DRAFT)).rejects.toMatchObject({ kind: 'unreachable' });
  expect(await tracker.find(DRAFT)).toMatchObject({
    identifier: '#4',
    body: DRAFT.body,
    labels: [],
  });
});

test.each(['writer', 'app'] as const)('the label alone marks the issue of a %s', async (role) => {
  const { board, tracker } = await start(gitHubFor(role));
  expect((await tracker.create(DRAFT)).slot).toBe('in_progress');
  expect(board.card(1)).toMatchObject({ body: DRAFT.body, labels: ['flow:fn-1-lamp'] });
});

test('a pull request is no issue, and a label may hold a comma', async () => {
  const { tracker, add } = await start();
  add({ isPull: true, labels: ['Set, go'] });
  add({ labels: ['Set, go'] });
  add({});
  await expect(tracker.get('#1')).rejects.toThrow('is a pull request');
  expect(await tracker.listOpenIssues('set, go')).toMatchObject([{ identifier: '#2' }]);
});

test('two status labels name no slot until one is written', async () => {
  const { board, tracker, add } = await start();
  add({ labels: ['status:in-review'] });
  const issue = await tracker.get('#1');
  expect(issue.slot).toBeUndefined();
  board.card(1).labels = ['added-meanwhile'];
  await tracker.setSlot(issue, 'done', true);
  const labels = ['status:verified', 'added-meanwhile'];
  expect(await tracker.get('#1')).toMatchObject({ slot: 'done', labels });
});

test('a missing dependency endpoint is told from a missing issue', async () => {
  const { board, tracker, add } = await start();
  add({});
  board.hasRelations = false;
  const issue = await tracker.get('#1');
  expect(await tracker.blockers(issue)).toBeUndefined();
  board.card(1).deleted = true;
  await expect(tracker.blockers(issue)).rejects.toMatchObject({ kind: 'not-found' });
});

test('a transferred issue is refused', async () => {
  const { board, tracker } = await start();
  const row = {
    id: 1,
    node_id: 'I',
    number: 9,
    html_url: '',
    title: '',
    state: 'open',
    labels: [],
  };
  board.failOnce({ status: 200, body: { ...row, repository_url: `${board.url}/repos/acme/old` } });
  await expect(tracker.get('#1')).rejects.toThrow('has moved to "acme/old#9"');
});

test.each([
  [{ 'retry-after': '90' }, 'You have exceeded a secondary rate limit', 'in 90 seconds'],
  [{ 'x-ratelimit-reset': '1' }, 'You have exceeded a secondary rate limit', 'in 60 seconds'],
  [{}, 'Resource not accessible', "token's permissions"],
])('a 403 with %j and "%s" is read', async (headers, message, next) => {
  const { board, tracker } = await start();
  board.failOnce({ status: 403, headers, body: { message } });
  await expect(tracker.verify()).rejects.toThrow(next);
});

test('no name from a file changes the path', async () => {
  const { board, tracker, add } = await start();
  add({});
  for (const identifier of ['#1/comments', '../1', '#1?a=b', '#0', ''])
    await expect(tracker.get(identifier)).rejects.toThrow('is not a valid issue number');
  expect(board.requests).toEqual([]);
  await expect(tracker.get('acme/other#1')).rejects.toThrow('is not an issue of "acme/shop"');
  expect((await tracker.get('Acme/Shop#1')).identifier).toBe('#1');
  for (const project of ['acme', 'acme/..', 'acme/shop/issues', 'acme/shop?a'])
    await expect(start({ ...GITHUB, destination: { project, statusMap: {} } })).rejects.toThrow(
      'is not a valid GitHub repository name',
    );
});
