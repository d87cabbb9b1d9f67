import {
  buildClientSchema,
  getOperationAST,
  getVariableValues,
  parse,
  validate,
  type IntrospectionQuery,
} from 'graphql';
import * as z from 'zod';
import { openLinear } from '../../core/trackers/adapters/linear';
import type { Slot } from '../../core/trackers/tracker';
import { readCorpus } from '../support/corpus';
import { answer } from '../support/graphql-world';
import { outside } from '../support/isolate';
import type { Board, Card, Reply, Request, Vendor } from './board';

const SCHEMA = outside.SPECRILL_CORPUS
  ? buildClientSchema(readCorpus('linear-introspection.json.gz') as IntrospectionQuery)
  : undefined;

const uuid = (kind: number, number: number) =>
  `0000000${kind}-0000-4000-8000-${String(number).padStart(12, '0')}`;

const TEAM = { id: uuid(1, 1), key: 'WOR', name: 'Workshop' };

const STATES = (
  [
    ['Triage', 'triage', undefined],
    ['Backlog', 'backlog', 'backlog'],
    ['Ready', 'unstarted', 'todo'],
    ['Todo', 'unstarted', 'todo'],
    ['In Progress', 'started', 'in_progress'],
    ['In Review', 'started', 'in_review'],
    ['Done', 'completed', 'done'],
    ['Canceled', 'canceled', 'cancelled'],
  ] satisfies [string, string, Slot | undefined][]
).map(([name, type, slot], index) => ({ id: uuid(2, index), name, type, slot, team: TEAM }));

export const linearError = (status: number, code: string, message: string): Reply => ({
  status,
  body: { errors: [{ message, extensions: { code } }] },
});

export const LINEAR: Vendor = {
  name: 'Linear',
  type: 'linear',
  destination: { project: TEAM.key, statusMap: {} },
  open: openLinear,
  env: (token) => ({ LINEAR_API_KEY: token }),
  headers: (token) => ({ authorization: token }),
  identifier: (number) => `WOR-${number}`,
  isWrite: (request) => operationOf(request).query.startsWith('mutation'),
  rewrite,
  limited: (seconds) => ({
    ...linearError(400, 'RATELIMITED', 'Too many requests'),
    headers: {
      'x-ratelimit-requests-remaining': '0',
      'x-ratelimit-requests-reset': `${Date.now() + seconds * 1000}`,
      'x-ratelimit-complexity-remaining': '9000',
      'x-ratelimit-complexity-reset': `${Date.now() + 3_600_000}`,
    },
  }),
  unauthorised: linearError(400, 'AUTHENTICATION_ERROR', 'Not authenticated'),
  serve(board, request) {
    if (request.method !== 'POST' || request.url.pathname !== '/graphql')
      throw new Error(`Linear has no ${request.method} ${request.url.pathname}`);
    const { query, variables } = operationOf(request);
    check(query, variables);
    const body: { errors?: { message: string }[] } = answer(world(board), query, variables);
    const message = body.errors?.[0]?.message;
    if (message && !message.startsWith('Entity not found')) throw new Error(message);
    return { status: 200, body };
  },
};

const Operation = z.object({ query: z.string(), variables: z.record(z.string(), z.unknown()) });
const operationOf = ({ body }: Request) => Operation.parse(body);

function check(query: string, variables: Record<string, unknown>): void {
  if (!SCHEMA) return;
  const document = parse(query);
  const declared = getOperationAST(document)?.variableDefinitions ?? [];
  const [error] = [
    ...validate(SCHEMA, document),
    ...(getVariableValues(SCHEMA, declared, variables).errors ?? []),
  ];
  if (error) throw error;
}

/** Code, links and tags that are there already are kept as they are. */
const KEPT = /(^```[^]*?^```|`[^`\n]+`|<issue [^>]*>[^<]*<\/issue>|\[[^\]\n]*\]\([^)\n]*\))/m;

function rewrite(markdown: string): string {
  const kept: string[] = [];
  return markdown
    .replace(/\r\n/g, '\n')
    .replace(new RegExp(KEPT, 'gm'), (text) => `\uE000${kept.push(text) - 1}\uE001`)
    .replace(/[ \t]+$/gm, '')
    .replace(/^( *)- /gm, '$1* ')
    .replace(/(?<![\w\\])_([^_\n]+)_(?!\w)/g, '*$1*')
    .replace(/^(#{1,6} .*)\n(?=.)/gm, '$1\n\n')
    .replace(/^ *\* \[[ x]\]|\\?([[\]])/gm, (all, bracket?: string) =>
      bracket ? `\\${bracket}` : all,
    )
    .replace(
      /(?<![\w/-])WOR-(\d+)\b/g,
      (key, n: string) => `<issue id="${uuid(3, +n)}">${key}</issue>`,
    )
    .replace(/\uE000(\d+)\uE001/g, (_, index: string) => kept[Number(index)] ?? '')
    .trim();
}

interface Paging {
  first?: number;
  after?: string;
  filter?: object;
  includeArchived?: boolean;
}
type Input<T> = { id: string; input: T };
type Fields = { title?: string; description?: string; stateId?: string; labelIds?: string[] };

function world(board: Board) {
  const states = STATES.filter(({ name }) => board.hasReadyLane || name !== 'Ready');
  const label = (name: string) => ({ id: `label:${name}`, name, team: TEAM });
  // A label on no issue has no place on the board, so it is known from the write that made it.
  const labelsBefore = (writes: Request[]) => [
    ...new Set([
      ...board.cards.flatMap(({ labels }) => labels),
      ...writes
        .map(operationOf)
        .filter(({ query }) => query.includes('issueLabelCreate'))
        .map(({ variables }) => (variables.input as { name: string }).name),
    ]),
  ];
  const cardOf = (id: string) =>
    board.cards.find(({ number }) => [uuid(3, number), `WOR-${number}`].includes(id)) ??
    missing('Issue');

  function show(card: Card): object {
    const { number, slot } = card;
    const isReady = card.ready && board.hasReadyLane && slot !== 'done' && slot !== 'cancelled';
    return {
      id: uuid(3, number),
      identifier: `WOR-${number}`,
      url: `https://linear.example.test/issue/WOR-${number}`,
      title: card.title,
      description: card.body || null,
      trashed: card.deleted || null,
      team: TEAM,
      state: states.find((each) =>
        each.name === 'Ready' ? isReady : !isReady && each.slot === slot,
      ),
      labels: paged(() => card.labels.map(label)),
      comments: paged(() =>
        card.comments.map((each) => ({ ...each, user: { name: each.author } })).reverse(),
      ),
      attachments: paged(() => card.prs.map((url) => ({ url }))),
      inverseRelations: paged(() =>
        card.blockedBy.map((by) => ({
          id: `${number}:${by}`,
          type: 'blocks',
          issue: { id: uuid(3, by) },
        })),
      ),
    };
  }

  function save(card: Card, { title, description, stateId, labelIds }: Fields) {
    if (title !== undefined) card.title = title;
    if (description !== undefined) card.body = rewrite(description);
    if (stateId !== undefined) {
      const state = states.find(({ id }) => id === stateId) ?? missing('WorkflowState');
      Object.assign(card, { slot: state.slot ?? 'backlog', ready: state.name === 'Ready' });
    }
    const known = labelsBefore(board.writes);
    if (labelIds)
      card.labels = labelIds.map(
        (id) => known.find((name) => label(name).id === id) ?? missing('IssueLabel'),
      );
    return { success: true, issue: show(card) };
  }

  return {
    teams: paged(() => [TEAM]),
    workflowStates: paged(() => states),
    issueLabels: paged(() => labelsBefore(board.writes).map(label)),
    issue: ({ id }: { id: string }) => show(cardOf(id)),
    issues: paged(({ includeArchived }) =>
      board.cards
        .filter(({ deleted }) => includeArchived === true || !deleted)
        .map(show)
        .reverse(),
    ),
    issueCreate: ({ input }: Input<Fields & { teamId: string }>) =>
      input.teamId === TEAM.id ? save(board.add({ slot: 'backlog' }), input) : missing('Team'),
    issueUpdate: ({ id, input }: Input<Fields>) => save(cardOf(id), input),
    issueLabelCreate({ input: { name } }: Input<{ name: string }>) {
      if (labelsBefore(board.writes.slice(0, -1)).includes(name))
        throw new Error(`The label ${name} exists`);
      return { success: true, issueLabel: label(name) };
    },
    commentCreate({ input }: Input<{ issueId: string; body: string }>) {
      board.say(cardOf(input.issueId), rewrite(input.body), 'Developer');
      return { success: true };
    },
    issueRelationCreate({ input }: Input<{ issueId: string; relatedIssueId: string }>) {
      cardOf(input.relatedIssueId).blockedBy.push(cardOf(input.issueId).number);
      return { success: true };
    },
    issueRelationDelete({ id }: { id: string }) {
      const [blocked = 0, blocker] = id.split(':').map(Number);
      const card = board.card(blocked);
      card.blockedBy = card.blockedBy.filter((number) => number !== blocker);
      return { success: true };
    },
    attachmentLinkURL({ issueId, url }: { issueId: string; url: string }) {
      cardOf(issueId).prs.push(url);
      return { success: true };
    },
  };
}

const paged = (rows: (paging: Paging) => object[]) => (paging: Paging) => {
  const all = rows(paging).filter((row) => matches(row, paging.filter ?? {}));
  const start = Number(paging.after ?? 0);
  const end = start + (paging.first ?? 50);
  const pageInfo = { hasNextPage: end < all.length, endCursor: `${end}` };
  return { nodes: all.slice(start, end), pageInfo };
};

function matches(value: unknown, filter: object): boolean {
  return Object.entries(filter).every(([key, wanted]: [string, unknown]) => {
    if (key === 'eq') return value === wanted;
    if (key === 'eqIgnoreCase') return String(value).toLowerCase() === String(wanted).toLowerCase();
    if (key !== 'some') return matches((value as Record<string, unknown>)[key], wanted as object);
    return (value as ReturnType<typeof paged>)({ filter: wanted as object }).nodes.length > 0;
  });
}

function missing(entity: string): never {
  throw new Error(`Entity not found: ${entity}`);
}
