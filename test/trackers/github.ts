import { openGitHub } from '../../core/trackers/adapters/github';
import { type Slot, SLOTS } from '../../core/trackers/tracker';
import type { Board, Card, Reply, Request, Vendor } from './board';
import { checkRequest } from './github-openapi';

const PROJECT = 'acme/shop';
const USER = 'specrill-user';
/** An id is never the number, so that taking one for the other fails. */
const ID_OFFSET = 7000;
const NOT_FOUND: Reply = { status: 404, body: { message: 'Not Found' } };
const INVALID: Reply = { status: 422, body: { message: 'Validation Failed' } };

export const GITHUB: Vendor = gitHubFor('writer');

/** A `reader` has no push access. An `app` may set labels, but has no user. */
export function gitHubFor(role: Role): Vendor {
  return {
    name: 'GitHub',
    type: 'github',
    destination: { project: PROJECT, statusMap: {} },
    open: openGitHub,
    env: (token) => ({ GH_TOKEN: token }),
    headers: (token) => ({ authorization: `Bearer ${token}` }),
    identifier: (number) => `#${number}`,
    isWrite: ({ method }) => method !== 'GET',
    rewrite,
    limited: (seconds) => ({
      status: 403,
      headers: {
        'x-ratelimit-remaining': '0',
        'x-ratelimit-reset': String(Math.ceil(Date.now() / 1000) + seconds),
      },
      body: { message: 'API rate limit exceeded' },
    }),
    unauthorised: { status: 401, body: { message: 'Bad credentials' } },
    serve: (board, request) => serve(board, request, role),
  };
}

type Role = 'writer' | 'reader' | 'app';

/** What a board has no place for. */
export interface LabelledCard extends Card {
  /** The status labels as last written. They hold until a test changes `slot`. */
  written?: { readonly slot: Slot; readonly labels: readonly string[] };
  author?: string;
  isPull?: boolean;
}

interface Fields {
  readonly title?: string;
  readonly body?: string;
  readonly labels?: string[];
  readonly state?: string;
  readonly issue_id?: number;
}

function rewrite(markdown: string): string {
  return markdown.trimEnd().replace(/[ \t]*\r?\n/g, '\r\n');
}

function serve(board: Board, request: Request, role: Role): Reply {
  const { id, path } = checkRequest(request);
  const fields = (request.body ?? {}) as Fields;
  if (id === 'users/get-authenticated')
    return role === 'app'
      ? { status: 403, body: { message: 'Resource not accessible by integration' } }
      : { status: 200, body: { login: USER } };
  if (`${path.owner}/${path.repo}`.toLowerCase() !== PROJECT) return NOT_FOUND;
  if (fields.labels?.some((name) => name.length > 50)) return INVALID;
  if ((fields.body?.length ?? 0) > 65_536) return INVALID;
  switch (id) {
    case 'repos/get': {
      const permissions = { push: role === 'writer' };
      return { status: 200, body: { full_name: PROJECT, has_issues: true, permissions } };
    }
    case 'issues/list-labels-for-repo':
      return paged(request, labelRows(board));
    case 'issues/list-for-repo':
      return paged(request, listed(board, request.url.searchParams).map(shown));
    case 'issues/create': {
      const card: LabelledCard = board.add({
        title: fields.title,
        body: rewrite(fields.body ?? ''),
      });
      card.author = USER;
      relabel(card, role === 'reader' ? [] : (fields.labels ?? []));
      return { status: 201, body: shown(card) };
    }
  }
  const card = board.cards[Number(path.issue_number) - 1];
  if (!card || (id.includes('blocked-by') && !board.hasRelations)) return NOT_FOUND;
  if (card.deleted) return { status: 410, body: { message: 'This issue was deleted' } };
  if (role === 'reader' && id.includes('label'))
    return { status: 403, body: { message: 'Must have admin rights to Repository.' } };
  const labels = labelsOf(card);
  const blocker = (fields.issue_id ?? Number(path.issue_id)) - ID_OFFSET;
  switch (id) {
    case 'issues/update':
      if (fields.body !== undefined) card.body = rewrite(fields.body);
      if (fields.state === 'open') relabel(card, labels, 'open');
      if (fields.state === 'closed' && isOpen(card)) relabel(card, labels, 'done');
      break;
    case 'issues/add-labels':
      relabel(card, [...labels, ...(fields.labels ?? [])]);
      return { status: 200, body: shown(card).labels };
    case 'issues/remove-label':
      if (!labels.includes(path.name ?? '')) return NOT_FOUND;
      relabel(
        card,
        labels.filter((name) => name !== path.name),
      );
      return { status: 200, body: shown(card).labels };
    case 'issues/list-comments':
      return paged(request, remarks(card));
    case 'issues/create-comment':
      board.say(card, rewrite(fields.body ?? ''), USER);
      return { status: 201, body: remarks(card).at(-1) };
    case 'issues/list-dependencies-blocked-by': {
      const blockers = card.blockedBy.map((number) => board.card(number));
      return paged(request, blockers.filter(({ deleted }) => !deleted).map(shown));
    }
    case 'issues/add-blocked-by-dependency':
      if (!board.cards[blocker - 1]) return NOT_FOUND;
      if (blocker === card.number || card.blockedBy.includes(blocker)) return INVALID;
      card.blockedBy.push(blocker);
      return { status: 201, body: shown(card) };
    case 'issues/remove-dependency-blocked-by':
      if (!card.blockedBy.includes(blocker)) return NOT_FOUND;
      card.blockedBy = card.blockedBy.filter((number) => number !== blocker);
  }
  return { status: 200, body: shown(card) };
}

function listed(board: Board, query: URLSearchParams): Card[] {
  const state = query.get('state') ?? 'open';
  const wanted = query.get('labels')?.toLowerCase().split(',') ?? [];
  const cards = board.cards.filter(
    (card: LabelledCard) =>
      !card.deleted &&
      (state === 'all' || isOpen(card) === (state === 'open')) &&
      (!query.has('creator') || query.get('creator') === card.author) &&
      wanted.every((name) => labelsOf(card).some((label) => label.toLowerCase() === name)),
  );
  return query.get('direction') === 'asc' ? cards : cards.reverse();
}

function shown(card: LabelledCard) {
  return {
    id: card.number + ID_OFFSET,
    node_id: `I_node${card.number}`,
    number: card.number,
    html_url: `https://github.example.test/${PROJECT}/issues/${card.number}`,
    repository_url: `https://github.example.test/api/v3/repos/${PROJECT}`,
    title: card.title,
    body: card.body || null,
    state: isOpen(card) ? 'open' : 'closed',
    state_reason: isOpen(card) ? null : card.slot === 'done' ? 'completed' : 'not_planned',
    labels: labelsOf(card).map((name) => ({ name })),
    ...(card.isPull && { pull_request: { merged_at: null } }),
  };
}

function remarks({ comments }: Card) {
  return comments.map(({ author, body, createdAt }) => ({
    user: { login: author },
    body,
    created_at: createdAt,
  }));
}

// GitLab's stand-in shares the rest.

export function isOpen({ slot }: Card): boolean {
  return slot !== 'done' && slot !== 'cancelled';
}

function labelFor(slot: Slot): string {
  return `status:${slot.replace('_', '-')}`;
}

export function labelsOf(card: LabelledCard): string[] {
  const status = card.written?.slot === card.slot ? card.written.labels : [labelFor(card.slot)];
  return [...new Set([...status, ...card.labels, ...(card.ready ? ['Ready'] : [])])];
}

export function relabel(
  card: LabelledCard,
  labels: readonly string[],
  state: 'open' | Slot = isOpen(card) ? 'open' : card.slot,
): void {
  const status = labels.filter((name) => name.startsWith('status:'));
  const named = SLOTS.slice(0, 4).find((slot) => status.includes(labelFor(slot)));
  card.slot = state === 'open' ? (named ?? 'in_progress') : state;
  card.written = { slot: card.slot, labels: status };
  card.labels = labels.filter((name) => name !== 'Ready' && !status.includes(name));
  card.ready = labels.includes('Ready');
}

export function labelRows(board: Board): { name: string }[] {
  const names = new Set(['Ready', ...board.cards.flatMap(labelsOf)]);
  if (!board.hasReadyLane) names.delete('Ready');
  return [...names].map((name) => ({ name }));
}

export function paged<Row>({ url }: Request, rows: readonly Row[]): Reply & { body: Row[] } {
  const size = Math.min(100, Number(url.searchParams.get('per_page') ?? 20));
  const page = Number(url.searchParams.get('page') ?? 1);
  const next = new URL(url);
  next.searchParams.set('page', String(page + 1));
  return {
    status: 200,
    headers: rows.length > page * size ? { link: `<${next.href}>; rel="next"` } : {},
    body: rows.slice((page - 1) * size, page * size),
  };
}
