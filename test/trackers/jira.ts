import { WikiMarkupTransformer } from '@atlaskit/editor-wikimarkup-transformer';
import * as z from 'zod';
import { openJira } from '../../core/trackers/adapters/jira';
import type { Slot } from '../../core/trackers/tracker';
import type { Board, Card, Reply, Request, Vendor } from './board';

const EMAIL = 'dev@example.test';
const FIRST_ID = 10_000;
const PROJECT = { id: '500', key: 'WOR', name: 'Workshop' };
const TASK = { id: '3', name: 'Task', subtask: false };
const BLOCKS = { id: '1', name: 'Blocks', inward: 'is blocked by', outward: 'blocks' };
const RELATES = { id: '2', name: 'Relates', inward: 'relates to', outward: 'relates to' };
const MISSING: Reply = { status: 404, body: { errorMessages: ['No such thing is visible.'] } };
const EMPTY: Reply = { status: 204 };

const STATUSES = (
  [
    ['Backlog', 'new', 'backlog'],
    ['Ready', 'new', 'todo'],
    ['To Do', 'new', 'todo'],
    ['In Progress', 'indeterminate', 'in_progress'],
    ['In Review', 'indeterminate', 'in_review'],
    ['Cancelled', 'done', 'cancelled'],
    ['Done', 'done', 'done'],
  ] satisfies [string, string, Slot][]
).map(([name, key, slot], index) => ({ id: `${index + 1}`, name, statusCategory: { key }, slot }));

const rewrite = (text: string) =>
  text
    .replace(/\r\n?/g, '\n')
    .replace(/[ \t]+$/gm, '')
    .trim();

// Jira stores wiki markup, and Cloud shows and edits it through this library.
const transformer = new WikiMarkupTransformer();

/** What a reader sees, as in `doc(heading("Lamp"), paragraph(strong("On")))`. */
export const shownInJira = (stored: string): string => transformer.parse(stored).toString();

const edition = (isCloud: boolean) =>
  ({
    type: 'jira',
    destination: { project: PROJECT.key, statusMap: {}, isCloud },
    open: openJira,
    identifier: (number) => `WOR-${number}`,
    isWrite: ({ method, url }) => method !== 'GET' && !url.pathname.includes('/search'),
    rewrite,
    limited: (seconds) => ({ status: 429, headers: { 'retry-after': `${seconds}` } }),
    unauthorised: { status: 401 },
    serve: (board, request) => serve(board, request, isCloud),
  }) satisfies Partial<Vendor>;

export const JIRA_CLOUD: Vendor = {
  ...edition(true),
  name: 'Jira Cloud',
  // Its editor prints the whole text anew, without most escapes.
  resave: (stored) => transformer.encode(transformer.parse(stored)),
  env: (token) => ({ JIRA_EMAIL: EMAIL, JIRA_API_TOKEN: token }),
  headers: (token) => ({ authorization: `Basic ${btoa(`${EMAIL}:${token}`)}` }),
};

export const JIRA_DATA_CENTER: Vendor = {
  ...edition(false),
  name: 'Jira Data Center',
  // Its editor is a form in a browser.
  resave: (stored) => stored.replace(/\r?\n/g, '\r\n'),
  env: (token) => ({ JIRA_PAT: token }),
  headers: (token) => ({ authorization: `Bearer ${token}` }),
};

const Id = z.strictObject({ id: z.string() });
const Text = z.string().max(32_767);
const NewIssue = z.strictObject({
  fields: z.strictObject({
    project: z.strictObject({ key: z.literal(PROJECT.key) }),
    issuetype: z.strictObject({ id: z.literal(TASK.id) }),
    summary: z.string().regex(/^.{1,255}$/),
    description: Text,
    labels: z.array(z.string().regex(/^\S{1,255}$/)),
  }),
});
const Edit = z.strictObject({ fields: z.strictObject({ description: Text }) });
const NewLink = z.strictObject({
  type: z.strictObject({ name: z.literal(BLOCKS.name) }),
  inwardIssue: Id,
  outwardIssue: Id,
});
const RemoteLink = z.strictObject({
  globalId: z.string().max(255),
  object: z.strictObject({ url: z.url(), title: z.string() }),
});
const Search = z.strictObject({
  jql: z.string(),
  fields: z.array(z.string()).default([]),
  maxResults: z.number(),
});

function serve(board: Board, request: Request, isCloud: boolean): Reply {
  const route = `${request.method} ${/^\/rest\/api\/2(\/.*)/.exec(request.url.pathname)?.[1] ?? ''}`;
  switch (route) {
    case 'GET /myself':
      return ok({ displayName: 'Developer' });
    case 'GET /project/WOR':
      return ok(PROJECT);
    case 'GET /project/WOR/statuses':
    case `GET /project/${PROJECT.id}/statuses`:
      return ok([{ ...TASK, statuses: statuses(board) }]);
    case `GET /issue/createmeta/WOR/issuetypes/${TASK.id}`: {
      const fields = ['summary', 'description', 'labels'].map((fieldId) => ({ fieldId }));
      return ok({ total: fields.length, [isCloud ? 'fields' : 'values']: fields });
    }
    case 'GET /issueLinkType':
      return ok({ issueLinkTypes: board.hasRelations ? [RELATES, BLOCKS] : [RELATES] });
    case 'GET /search':
    case 'POST /search':
      return isCloud ? { status: 410 } : search(board, request, false);
    case 'POST /search/jql':
      return isCloud ? search(board, request, true) : MISSING;
    case 'POST /issue': {
      const { summary, description, labels } = NewIssue.parse(request.body).fields;
      const card = board.add({ title: summary, body: rewrite(description), labels });
      return { status: 201, body: reference(card.number) };
    }
    case 'POST /issueLink': {
      const { inwardIssue, outwardIssue } = NewLink.parse(request.body);
      const [blocker, card] = [inwardIssue, outwardIssue].map(({ id }) => findCard(board, id));
      if (!card || !blocker || !board.hasRelations) return MISSING;
      if (!card.blockedBy.includes(blocker.number)) card.blockedBy.push(blocker.number);
      return { status: 201 };
    }
  }
  const link = /^DELETE \/issueLink\/(\d+)-(\d+)$/.exec(route);
  if (link) {
    const card = board.card(Number(link[1]));
    card.blockedBy = card.blockedBy.filter((number) => number !== Number(link[2]));
    return EMPTY;
  }
  if (route.startsWith('GET /project/')) return MISSING;
  const [, id, rest = ''] = /^\w+ \/issue\/([\w-]+)(\/\w+)?$/.exec(route) ?? [];
  if (!id) throw new Error(`Jira has no ${request.method} ${request.url.pathname}`);
  const card = findCard(board, id);
  return card ? serveIssue(board, card, request.method + rest, request, isCloud) : MISSING;
}

function serveIssue(board: Board, card: Card, route: string, request: Request, isCloud: boolean) {
  const { body, url } = request;
  const query = url.searchParams;
  switch (route) {
    case 'GET':
      return ok(show(board, card, query.get('fields')?.split(',')));
    case 'PUT':
      card.body = rewrite(Edit.parse(body).fields.description);
      return isCloud && query.get('returnIssue') === 'true' ? ok(show(board, card)) : EMPTY;
    case 'GET/transitions':
      return ok({ transitions: statuses(board).map((to) => ({ id: `${to.id}1`, to })) });
    case 'POST/transitions': {
      const { id } = z.strictObject({ transition: Id }).parse(body).transition;
      const to = statuses(board).find((status) => `${status.id}1` === id);
      if (!to) throw new Error(`There is no transition ${id}`);
      Object.assign(card, { slot: to.slot, ready: to.name === 'Ready' });
      return EMPTY;
    }
    case 'GET/comment': {
      const start = Number(query.get('startAt'));
      const size = Math.min(100, Number(query.get('maxResults') ?? 50));
      const comments = card.comments.slice(start, start + size).map((comment) => ({
        author: { displayName: comment.author },
        body: comment.body,
        created: comment.createdAt.replace('Z', '+0000'),
      }));
      return ok({ total: card.comments.length, comments });
    }
    case 'POST/comment':
      board.say(card, rewrite(z.strictObject({ body: Text }).parse(body).body), 'Developer');
      return { status: 201, body: { id: `${card.comments.length}` } };
    case 'GET/remotelink':
      return ok(card.prs.map((pr) => ({ object: { url: pr } })));
    case 'POST/remotelink':
      card.prs.push(RemoteLink.parse(body).object.url);
      return { status: 201, body: { id: card.prs.length } };
  }
  throw new Error(`Jira has no ${request.method} ${url.pathname}`);
}

const JQL =
  /^project = "WOR"(?: AND (status|labels) = ("(?:[^"\\]|\\.)*"))? ORDER BY key (ASC|DESC)$/;

function search(board: Board, { body }: Request, isCloud: boolean): Reply {
  const query = isCloud
    ? Search.extend({ nextPageToken: z.string().optional() }).parse(body)
    : Search.extend({ startAt: z.number() }).parse(body);
  const [, field, literal = '""', order] = JQL.exec(query.jql) ?? [];
  if (!order) throw new Error(`This is not understood as JQL: ${query.jql}`);
  const value = JSON.parse(literal) as string;
  const cards = board.cards.filter((card) => {
    const values = field === 'status' ? [statusOf(board, card)?.name] : card.labels;
    return !card.deleted && (!field || values.includes(value));
  });
  if (order === 'DESC') cards.reverse();
  const start = 'startAt' in query ? query.startAt : Number(query.nextPageToken ?? 0);
  // Jira may give fewer rows than were asked for.
  const end = start + Math.min(50, query.maxResults);
  const issues = cards.slice(start, end).map((card) => show(board, card, query.fields));
  if (!isCloud) return ok({ issues, total: cards.length });
  return ok({ issues, ...(end < cards.length && { nextPageToken: `${end}` }) });
}

function show(board: Board, card: Card, wanted?: string[]) {
  const link = (blocked: number, blocker: number) => ({
    id: `${blocked}-${blocker}`,
    type: BLOCKS,
  });
  const fields = Object.entries({
    summary: card.title,
    description: card.body || null,
    status: statusOf(board, card),
    resolution: card.slot === 'done' ? { name: 'Done' } : null,
    labels: card.labels,
    project: PROJECT,
    issuetype: TASK,
    issuelinks: [
      ...card.blockedBy.map((by) => ({ ...link(card.number, by), inwardIssue: reference(by) })),
      ...board.cards
        .filter(({ blockedBy }) => blockedBy.includes(card.number))
        .map(({ number }) => ({ ...link(number, card.number), outwardIssue: reference(number) })),
    ],
  }).filter(([name]) => wanted?.includes(name) ?? true);
  return { ...reference(card.number), fields: Object.fromEntries(fields) };
}

const ok = (body: unknown): Reply => ({ status: 200, body });

const reference = (number: number) => ({ id: `${FIRST_ID + number}`, key: `WOR-${number}` });

const findCard = (board: Board, id: string) =>
  board.cards.find(
    ({ number, deleted }) =>
      !deleted && Object.values(reference(number)).includes(id.toUpperCase()),
  );

const statuses = (board: Board) =>
  STATUSES.filter(({ name }) => board.hasReadyLane || name !== 'Ready');

function statusOf(board: Board, { ready, slot }: Card) {
  const isReady = ready && board.hasReadyLane && slot !== 'done' && slot !== 'cancelled';
  return STATUSES.find((each) =>
    each.name === 'Ready' ? isReady : !isReady && each.slot === slot,
  );
}
