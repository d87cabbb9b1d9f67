import { endpoint } from '@octokit/endpoint';
import * as z from 'zod';
import { quote } from '../../base/prose';
import {
  backReference,
  folded,
  hasLabel,
  isProjectPath,
  issueNumber,
  issuesOff,
  linkPrByComment,
  planLabels,
  slotOf,
  STATUS_LABELS,
  waitOf,
  wholeList,
} from './status-labels';
import { type Destination, isFailure, type Issue, type Tracker, TrackerFailure } from '../tracker';
import {
  type ApiRequest,
  type HttpConnection,
  type FailureReader,
  openTransport,
  rateLimited,
} from '../transport';

const MAX_LABEL = 50;
/** GitHub takes 65,536 characters, and the mark needs some of them. */
const MAX_BODY = 65_400;
/** Stands for the back-reference where GitHub would drop the label. No reader of a body sees it. */
const MARK = /(?:\r?\n){0,2}<!-- flow-next:created (\S+) -->\s*$/;

const ISSUE = '/issues/{issue_number}';
const BLOCKED_BY = `${ISSUE}/dependencies/blocked_by`;

const User = z.object({ login: z.string() });
const Label = z.object({ name: z.string() });
const Repository = z.object({
  full_name: z.string(),
  has_issues: z.boolean(),
  permissions: z.object({ push: z.boolean() }).optional(),
});
const Row = z.object({
  id: z.number(),
  node_id: z.string(),
  number: z.number(),
  html_url: z.string(),
  repository_url: z.string(),
  title: z.string(),
  body: z.string().nullish(),
  state: z.string(),
  state_reason: z.string().nullish(),
  labels: z.array(z.union([z.string(), Label.transform(({ name }) => name)])),
  pull_request: z.object({}).nullish(),
});
type Row = z.infer<typeof Row>;
const CommentRow = z.object({ user: User.nullable(), body: z.string(), created_at: z.string() });

export function openGitHub(connection: HttpConnection, { project }: Destination): Tracker {
  const { ask, list, login } = openRepository(connection, project);
  const repository = () => ask(Repository, 'GET', '');
  const currentName = async () => (await repository()).full_name;
  const at = async (identifier: string) => ({
    issue_number: await issueNumber(identifier, project, currentName),
  });
  const issues = async (filter: object) =>
    (await list(Row, '/issues', filter)).filter((row) => !row.pull_request);

  /** The user, if GitHub would silently drop the labels of their new issues. */
  const authorWithoutLabels = async () =>
    (await repository()).permissions?.push ? undefined : login();

  async function read(identifier: string): Promise<Row> {
    const row = await ask(Row, 'GET', ISSUE, await at(identifier));
    const refusal = (reason: string) =>
      new TrackerFailure('unresolved', reason, `Link an issue of ${quote(project)}.`);
    if (row.pull_request) throw refusal(`${quote(identifier)} is a pull request.`);
    // A transferred issue answers through a redirect, and its new number means another issue here.
    const home = row.repository_url.split('/').slice(-2).join('/');
    if (folded(home) !== folded(project) && folded(home) !== folded(await currentName()))
      throw refusal(`${quote(identifier)} has moved to ${quote(`${home}#${row.number}`)}.`);
    return row;
  }

  const tracker: Tracker = {
    maxBody: MAX_BODY,
    readyBy: 'label',
    alwaysFenced: false,
    async verify() {
      const { full_name, has_issues } = await repository();
      if (!has_issues) throw issuesOff(full_name);
      return full_name;
    },
    get: async (identifier) => toIssue(await read(identifier)),
    async find({ spec }) {
      const label = backReference(spec, MAX_LABEL);
      const oldestFirst = { state: 'all', direction: 'asc' };
      const [labelled] = await issues({ ...oldestFirst, labels: label });
      if (labelled) return toIssue(labelled);
      // Anyone can type the mark, so it counts only in the user's own issues.
      const creator = await authorWithoutLabels();
      const own = creator ? await issues({ ...oldestFirst, creator }) : [];
      const marked = own.find(({ body }) => MARK.exec(body ?? '')?.[1] === label);
      return marked && toIssue(marked);
    },
    async create({ spec, title, body }) {
      const label = backReference(spec, MAX_LABEL);
      const mark = (await authorWithoutLabels()) ? `\n\n<!-- flow-next:created ${label} -->` : '';
      const fields = { title, body: body + mark, labels: [label] };
      return toIssue(await ask(Row, 'POST', '/issues', fields));
    },
    setBody: async ({ identifier }, body) =>
      toIssue(await ask(Row, 'PATCH', ISSUE, { ...(await at(identifier)), body })).body,
    async setSlot(issue, slot, verified) {
      const where = await at(issue.identifier);
      const isClosed = issue.state === 'closed';
      // The reason for closing changes only together with the state.
      const reopens = isClosed && (slot !== 'done' || issue.slot === 'cancelled');
      if (reopens) await ask(Row, 'PATCH', ISSUE, { ...where, state: 'open' });
      if (slot === 'done' && (reopens || !isClosed))
        await ask(Row, 'PATCH', ISSUE, { ...where, state: 'closed', state_reason: 'completed' });
      // One at a time, since a whole set would undo a label added meanwhile. Removals come first,
      // so that a failure halfway never leaves two status labels.
      const { add, remove } = planLabels(STATUS_LABELS, issue.labels, slot, verified);
      for (const name of remove)
        await ask(z.unknown(), 'DELETE', `${ISSUE}/labels/{name}`, { ...where, name }).catch(
          ignoreStatus(404),
        );
      if (add) await ask(z.unknown(), 'POST', `${ISSUE}/labels`, { ...where, labels: [add] });
    },
    async comments({ identifier }) {
      const rows = await list(CommentRow, `${ISSUE}/comments`, await at(identifier));
      return rows.map(({ user, body, created_at }) => ({
        author: user?.login ?? 'ghost',
        body,
        createdAt: created_at,
      }));
    },
    async comment({ identifier }, body) {
      await ask(CommentRow, 'POST', `${ISSUE}/comments`, { ...(await at(identifier)), body });
    },
    async listOpenIssues(name) {
      const label = (await list(Label, '/labels')).find((each) => hasLabel([each.name], name));
      if (!label) return undefined;
      // The filter would read a comma as the end of a name.
      const labels = label.name.includes(',') ? undefined : label.name;
      const rows = await issues({ state: 'open', labels });
      return rows.filter((row) => hasLabel(row.labels, name)).map(toIssue);
    },
    async blockers({ identifier }) {
      const rows = await list(Row, BLOCKED_BY, await at(identifier)).catch(ignoreStatus(404));
      // A missing issue gives the same 404 as a missing endpoint.
      if (!rows) await read(identifier);
      return rows?.map((row) => row.node_id);
    },
    async block({ identifier }, blocker) {
      const { id } = await read(blocker.identifier);
      await ask(z.unknown(), 'POST', BLOCKED_BY, { ...(await at(identifier)), issue_id: id });
    },
    async unblock({ identifier }, blockerId) {
      const where = await at(identifier);
      const row = (await list(Row, BLOCKED_BY, where)).find((each) => each.node_id === blockerId);
      if (!row) return;
      await ask(z.unknown(), 'DELETE', `${BLOCKED_BY}/{issue_id}`, { ...where, issue_id: row.id });
    },
    linkPr: (issue, url) => linkPrByComment(tracker, issue, url),
  };
  return tracker;
}

/** Requests whose routes start at the repository. */
function openRepository(plain: HttpConnection, project: string) {
  const [owner, repo, ...more] = project.split('/');
  if (!repo || more.length > 0 || !isProjectPath(project))
    throw new TrackerFailure(
      'unresolved',
      `${quote(project)} is not a valid GitHub repository name.`,
      'Write it as "owner/repo".',
    );
  const { accept } = endpoint.DEFAULTS.headers;
  const connection = { ...plain, headers: { accept, ...plain.headers } };
  const send = openTransport(connection, readFailure);
  const inRepository = (method: string, route: string, fields?: object) =>
    requestOf(`${method} /repos/{owner}/{repo}${route}`, { ...fields, owner, repo });
  return {
    ask: <T>(schema: z.ZodType<T>, method: string, route: string, fields?: object) =>
      send(schema, inRepository(method, route, fields)),
    list: <T>(row: z.ZodType<T>, route: string, fields?: object) =>
      wholeList(
        connection,
        readFailure,
        row,
        (paging) => inRepository('GET', route, { ...fields, ...paging }).path,
      ),
    /** Absent for an app's token, which has no user and may set labels without push access. */
    login: async () => (await send(User, requestOf('GET /user')).catch(ignoreStatus(403)))?.login,
  };
}

function requestOf(route: string, fields?: object): ApiRequest {
  const request = endpoint(route, { ...fields, baseUrl: '' });
  return { method: request.method, path: request.url, body: request.body };
}

const readFailure: FailureReader = ({ status, headers, body }) => {
  if (status !== 403 && status !== 429) return undefined;
  const retryAfter = headers.get('retry-after');
  const isSpent = headers.get('x-ratelimit-remaining') === '0';
  if (status === 403 && !isSpent && !retryAfter && !/rate limit/i.test(JSON.stringify(body)))
    return undefined;
  // The reset time is that of the primary limit, and says nothing about a secondary one.
  return rateLimited(waitOf(retryAfter, isSpent ? headers.get('x-ratelimit-reset') : null));
};

const ignoreStatus = (status: number) => (error: unknown) => {
  if (isFailure(error, 'not-found', 'rejected') && error.detail.status === status) return undefined;
  throw error;
};

function toIssue(row: Row): Issue {
  const isOpen = row.state === 'open';
  const isDropped = row.state_reason === 'not_planned' || row.state_reason === 'duplicate';
  return {
    id: row.node_id,
    identifier: `#${row.number}`,
    url: row.html_url,
    title: row.title,
    body: (row.body ?? '').replace(MARK, ''),
    slot: !isOpen && isDropped ? 'cancelled' : slotOf(STATUS_LABELS, row.labels, isOpen),
    state: row.state,
    labels: row.labels,
  };
}
