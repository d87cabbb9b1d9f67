import * as z from 'zod';
import { openGitLab } from '../../core/trackers/adapters/gitlab';
import type { Board, Card, Reply, Request, Vendor } from './board';
import { isOpen, labelRows, labelsOf, paged, relabel } from './github';

const PROJECT = 'acme/web/shop';
export const PROJECT_ID = 42;
/** An id is never the iid, so that taking one for the other fails. */
const ID_OFFSET = 9000;
const NOT_FOUND: Reply = { status: 404, body: { message: '404 Not found' } };

/** Notes by these authors are GitLab's own, internal, and hidden from the user. */
export const NOTE_AUTHORS = { system: '(system)', internal: '(internal)', hidden: '(hidden)' };

export const GITLAB: Vendor = {
  name: 'GitLab',
  type: 'gitlab',
  destination: { project: PROJECT, statusMap: {} },
  open: openGitLab,
  env: (token) => ({ GITLAB_TOKEN: token }),
  headers: (token) => ({ authorization: `Bearer ${token}` }),
  identifier: (number) => `${PROJECT}#${number}`,
  isWrite: ({ method }) => method !== 'GET',
  rewrite: (markdown) => markdown.replace(/[ \t\r]+$/gm, '').trimEnd(),
  limited: (seconds) => ({
    status: 429,
    headers: { 'retry-after': String(seconds) },
    body: 'Retry later',
  }),
  unauthorised: { status: 401, body: { message: '401 Unauthorized' } },
  serve,
};

const text = z.string().optional();
const Paging = z.strictObject({ per_page: text, page: text });
const Sorted = Paging.extend({
  order_by: z.literal('created_at').optional(),
  sort: z.enum(['asc', 'desc']).default('desc'),
});
const Filter = Sorted.extend({ state: z.enum(['opened', 'closed']).optional(), labels: text });
const Creation = z.strictObject({ title: z.string().min(1), description: text, labels: text });
const Change = z
  .strictObject({
    description: text,
    state_event: z.enum(['close', 'reopen']).optional(),
    add_labels: text,
    remove_labels: text,
  })
  .refine((change) => Object.keys(change).length > 0);
const Linking = z.strictObject({
  target_project_id: z.literal(PROJECT_ID),
  target_issue_iid: z.number(),
  link_type: z.enum(['relates_to', 'is_blocked_by']),
});

function serve(board: Board, request: Request): Reply {
  const { method, url, body } = request;
  const [, project = '', path = '?'] =
    /^\/api\/v4\/projects\/([^/]+)(.*)$/.exec(url.pathname) ?? [];
  if (![PROJECT, String(PROJECT_ID)].includes(decodeURIComponent(project))) return NOT_FOUND;
  const query = Object.fromEntries(url.searchParams);
  switch (`${method} ${path}`) {
    case 'GET ':
      return {
        status: 200,
        body: { id: PROJECT_ID, path_with_namespace: PROJECT, issues_enabled: true },
      };
    case 'GET /labels': {
      const search = Paging.extend({ search: text }).parse(query).search?.toLowerCase() ?? '';
      return paged(
        request,
        labelRows(board).filter(({ name }) => name.toLowerCase().includes(search)),
      );
    }
    case 'GET /issues': {
      const { state, labels, sort } = Filter.parse(query);
      const rows = board.cards
        .filter((card) => !card.deleted)
        .map(shown)
        .filter((row) => !state || row.state === state)
        .filter((row) => names(labels).every((name) => row.labels.includes(name)));
      return paged(request, sort === 'asc' ? rows : rows.reverse());
    }
    case 'POST /issues': {
      const { title, description = '', labels } = Creation.parse(body);
      const card = board.add({ title, body: saved(description) });
      relabel(card, names(labels));
      return { status: 201, body: shown(card) };
    }
  }
  const [, iid, rest = ''] = /^\/issues\/(\d+)(.*)$/.exec(path) ?? [];
  if (!iid) throw new Error(`GitLab has no operation ${method} ${path}`);
  const card = board.cards[Number(iid) - 1];
  return !card || card.deleted ? NOT_FOUND : serveIssue(board, request, card, rest);
}

function serveIssue(board: Board, request: Request, card: Card, path: string): Reply {
  const { method, url, body } = request;
  switch (`${method} ${path.replace(/\d+$/, ':id')}`) {
    case 'GET ':
      return { status: 200, body: shown(card) };
    case 'PUT ': {
      const { description, state_event, add_labels, remove_labels } = Change.parse(body);
      if (description !== undefined) card.body = saved(description);
      const kept = labelsOf(card).filter((name) => !names(remove_labels).includes(name));
      const labels = [...kept, ...names(add_labels)];
      const closed = labels.includes('status:cancelled') ? 'cancelled' : 'done';
      const staysOpen = state_event ? state_event === 'reopen' : isOpen(card);
      relabel(card, labels, staysOpen ? 'open' : closed);
      return { status: 200, body: shown(card) };
    }
    case 'GET /notes': {
      const { sort } = Sorted.parse(Object.fromEntries(url.searchParams));
      const page = paged(request, sort === 'asc' ? notes(card) : notes(card).reverse());
      const visible = page.body.filter(({ author }) => author.username !== NOTE_AUTHORS.hidden);
      return { ...page, body: visible };
    }
    case 'POST /notes':
      board.say(
        card,
        saved(z.strictObject({ body: z.string() }).parse(body).body),
        'specrill-user',
      );
      return { status: 201, body: notes(card).at(-1) };
    case 'GET /links':
      return { status: 200, body: links(board, card) };
    case 'POST /links': {
      const { target_issue_iid: target, link_type } = Linking.parse(body);
      if (link_type === 'is_blocked_by' && !board.hasRelations)
        return {
          status: 403,
          body: { message: 'Blocked issues not available for current license' },
        };
      if (link_type === 'relates_to' && board.hasRelations)
        throw new Error('A plain relation was made where a blocking one is possible');
      if (board.cards[target - 1]?.deleted !== false) return NOT_FOUND;
      if (links(board, card).some(({ iid }) => iid === target))
        return { status: 409, body: { message: 'Issue(s) already assigned' } };
      card.blockedBy.push(target);
      return { status: 201, body: { link_type } };
    }
    case 'DELETE /links/:id': {
      const link = links(board, card).find((each) => path === `/links/${each.issue_link_id}`);
      if (!link) return NOT_FOUND;
      const other = board.card(link.iid);
      card.blockedBy = card.blockedBy.filter((number) => number !== other.number);
      other.blockedBy = other.blockedBy.filter((number) => number !== card.number);
      return { status: 200, body: { link_type: link.link_type } };
    }
  }
  throw new Error(`GitLab has no operation ${method} ${url.pathname}`);
}

function saved(markdown: string): string {
  let fence: string | undefined;
  for (const line of markdown.replaceAll('\r', '').split('\n')) {
    const mark = /^(?:`{3,}|~{3,})/.exec(line)?.[0];
    if (!fence && line.startsWith('/')) throw new Error(`This would run a quick action: ${line}`);
    if (!fence) fence = mark;
    else if (mark?.startsWith(fence) && line.trim() === mark) fence = undefined;
  }
  return GITLAB.rewrite(markdown);
}

const names = (list: string | undefined) => list?.split(',') ?? [];

const shown = (card: Card) => ({
  id: card.number + ID_OFFSET,
  iid: card.number,
  references: { full: GITLAB.identifier(card.number) },
  web_url: `https://gitlab.example.test/${PROJECT}/-/issues/${card.number}`,
  title: card.title,
  description: card.body || null,
  state: isOpen(card) ? 'opened' : 'closed',
  labels: labelsOf(card),
  moved_to_id: null,
});

const notes = (card: Card) =>
  card.comments.map(({ author, body, createdAt }) => ({
    author: { username: author },
    body,
    created_at: createdAt,
    system: author === NOTE_AUTHORS.system,
    internal: author === NOTE_AUTHORS.internal,
  }));

/** A link shows at both its ends, and without the licence it has no direction. */
function links(board: Board, card: Card) {
  const link = (other: Card, type: string) => ({
    ...shown(other),
    issue_link_id: Math.min(card.number, other.number) * 1000 + Math.max(card.number, other.number),
    link_type: board.hasRelations ? type : 'relates_to',
  });
  const blocked = board.cards.filter(({ blockedBy }) => blockedBy.includes(card.number));
  return [
    ...card.blockedBy.map((number) => link(board.card(number), 'is_blocked_by')),
    ...blocked.map((other) => link(other, 'blocks')),
  ].filter(({ iid }) => !board.card(iid).deleted);
}
