import * as z from 'zod';
import { quote } from '../../base/prose';
import { findSpan } from '../../base/text';
import { SourceFile } from '../../workspace/source-file';
import {
  backReference,
  folded,
  isProjectPath,
  issueNumber,
  issuesOff,
  linkPrByComment,
  planLabels,
  slotOf,
  STATUS_LABELS,
  type StatusLabels,
  waitOf,
  wholeList,
} from './status-labels';
import { type Destination, isFailure, type Issue, type Tracker, TrackerFailure } from '../tracker';
import {
  type HttpConnection,
  type FailureReader,
  openTransport,
  rateLimited,
  unauthorised,
} from '../transport';

const MAX_LABEL = 255;
/** GitLab takes 1,048,576 characters, and escapes need some of them. */
const MAX_BODY = 1_000_000;

/** GitLab keeps no reason for closing, so labels give it. */
const LABELS: StatusLabels = new Map([
  ...STATUS_LABELS,
  ['status:wontfix', 'cancelled'],
  ['status:deferred', 'cancelled'],
  ['status:cancelled', 'cancelled'],
]);

const Project = z.object({
  id: z.number(),
  path_with_namespace: z.string(),
  issues_enabled: z.boolean().nullish(),
});
const Row = z.object({
  id: z.number(),
  references: z.object({ full: z.string() }),
  web_url: z.string(),
  title: z.string(),
  description: z.string().nullish(),
  state: z.string(),
  labels: z.array(z.string()),
  moved_to_id: z.number().nullish(),
  _links: z.object({ closed_as_duplicate_of: z.string().nullish() }).optional(),
});
const Note = z.object({
  author: z.object({ username: z.string() }),
  body: z.string(),
  created_at: z.string(),
  system: z.boolean(),
  internal: z.boolean().nullish(),
});
const Label = z.object({ name: z.string() });
const Link = z.object({ id: z.number(), issue_link_id: z.number(), link_type: z.string() });

export function openGitLab(connection: HttpConnection, { project }: Destination): Tracker {
  const { ask, list } = openProject(connection, project);
  let known: z.infer<typeof Project> | undefined;
  const about = async () => (known ??= await ask(Project, 'GET', ''));
  const numberOf = (identifier: string) =>
    issueNumber(identifier, project, async () => (await about()).path_with_namespace);
  const at = async (identifier: string) => `/issues/${await numberOf(identifier)}`;

  /** Not paged. A plain relation counts: it is the fallback, and two issues can have only one link. */
  const blockingLinks = async (path: string) =>
    (await ask(z.array(Link), 'GET', `${path}/links`)).filter(
      (link) => link.link_type !== 'blocks',
    );

  const tracker: Tracker = {
    maxBody: MAX_BODY,
    readyBy: 'label',
    alwaysFenced: true,
    async verify() {
      known = await ask(Project, 'GET', '');
      if (known.issues_enabled === false) throw issuesOff(known.path_with_namespace);
      return known.path_with_namespace;
    },
    get: async (identifier) => toIssue(await ask(Row, 'GET', await at(identifier))),
    async find({ spec }) {
      const labels = backReference(spec, MAX_LABEL);
      const [row] = await list(Row, '/issues', { labels, sort: 'asc' });
      return row && toIssue(row);
    },
    async create({ spec, title, body }) {
      const labels = backReference(spec, MAX_LABEL);
      const description = withoutQuickActions(body);
      return toIssue(await ask(Row, 'POST', '/issues', { title, description, labels }));
    },
    async setBody({ identifier }, body) {
      const description = withoutQuickActions(body);
      return toIssue(await ask(Row, 'PUT', await at(identifier), { description })).body;
    },
    async setSlot(issue, slot, verified) {
      const { add, remove } = planLabels(LABELS, issue.labels, slot, verified);
      const closes = slot === 'done';
      const change = {
        ...(closes !== (issue.state === 'closed') && { state_event: closes ? 'close' : 'reopen' }),
        ...(add && { add_labels: add }),
        ...(remove.length > 0 && { remove_labels: remove.join(',') }),
      };
      if (Object.keys(change).length === 0) return;
      const saved = await ask(Row, 'PUT', await at(issue.identifier), change);
      // GitLab answers 200 even when the user's role made it ignore the labels.
      if (add && !saved.labels.includes(add))
        throw new TrackerFailure(
          'rejected',
          `GitLab did not put the label ${quote(add)} on ${issue.identifier}.`,
          "Check that the token's role may set labels.",
        );
    },
    async comments({ identifier }) {
      const order = { order_by: 'created_at', sort: 'asc' };
      const notes = await list(Note, `${await at(identifier)}/notes`, order);
      // Comments are copied into the repository, which has more readers than an internal note.
      return notes
        .filter((note) => !note.system && !note.internal)
        .map((note) => ({
          author: note.author.username,
          body: note.body,
          createdAt: note.created_at,
        }));
    },
    async comment({ identifier }, text) {
      const body = withoutQuickActions(text);
      await ask(Note, 'POST', `${await at(identifier)}/notes`, { body });
    },
    async listOpenIssues(name) {
      // The search ignores letter case and the filter does not, so each spelling is asked for.
      const found = await list(Label, '/labels', { search: name.trim() });
      const spellings = new Set(found.map((label) => label.name));
      const wanted = [...spellings].filter((label) => folded(label) === folded(name));
      if (wanted.length === 0) return undefined;
      const issues = new Map<number, Issue>();
      for (const labels of wanted)
        for (const row of await list(Row, '/issues', { state: 'opened', labels }))
          issues.set(row.id, toIssue(row));
      return [...issues.values()];
    },
    blockers: async ({ identifier }) =>
      (await blockingLinks(await at(identifier))).map(({ id }) => String(id)),
    async block({ identifier }, blocker) {
      const path = `${await at(identifier)}/links`;
      const target = {
        target_project_id: (await about()).id,
        target_issue_iid: await numberOf(blocker.identifier),
      };
      const link = (link_type: string) => ask(z.unknown(), 'POST', path, { ...target, link_type });
      await link('is_blocked_by').catch((error: unknown) => {
        if (!lacksBlocking(error)) throw error;
        return link('relates_to');
      });
    },
    async unblock({ identifier }, blockerId) {
      const path = await at(identifier);
      const link = (await blockingLinks(path)).find(({ id }) => String(id) === blockerId);
      if (link) await ask(z.unknown(), 'DELETE', `${path}/links/${link.issue_link_id}`);
    },
    linkPr: (issue, url) => linkPrByComment(tracker, issue, url),
  };
  return tracker;
}

/** Requests whose paths start at the project. */
function openProject(connection: HttpConnection, project: string) {
  if (!isProjectPath(project))
    throw new TrackerFailure(
      'unresolved',
      `${quote(project)} is not a valid GitLab project name.`,
      'Write it as "group/project", or give its id.',
    );
  const root = `/api/v4/projects/${encodeURIComponent(project)}`;
  const send = openTransport(connection, readFailure);
  return {
    ask: <T>(schema: z.ZodType<T>, method: string, path: string, body?: object) =>
      send(schema, { method, path: root + path, body }),
    list: <T>(row: z.ZodType<T>, path: string, filter: Record<string, string>) =>
      wholeList(connection, readFailure, row, ({ per_page, page }) => {
        const query = new URLSearchParams({ ...filter, per_page: `${per_page}`, page: `${page}` });
        return `${root}${path}?${query.toString()}`;
      }),
  };
}

const readFailure: FailureReader = ({ status, headers }) => {
  if (status === 429)
    return rateLimited(waitOf(headers.get('retry-after'), headers.get('ratelimit-reset')));
  if (status !== 401) return undefined;
  return unauthorised('Renew it. One from "glab auth login" lasts two hours, so sign in again.');
};

/** A free plan blames the licence, and the Community Edition does not know the type of link. */
const lacksBlocking = (error: unknown): boolean =>
  isFailure(error, 'rejected') &&
  ((error.detail.status === 403 && /licen[cs]e/i.test(error.reason)) ||
    (error.detail.status === 400 && error.reason.includes('link_type')));

/** GitLab runs a line such as `/close` with the user's rights, and removes it from the text. */
function withoutQuickActions(markdown: string): string {
  const fences = SourceFile.of('body.md', markdown).outline.blocks.filter(
    ({ kind }) => kind === 'fence',
  );
  return markdown.replace(/^\//gm, (slash, offset: number) =>
    findSpan(fences, offset) ? slash : '\\/',
  );
}

function toIssue(row: z.infer<typeof Row>): Issue {
  const isOpen = row.state !== 'closed';
  // Moving an issue or marking it a duplicate closes it, though the work is not done.
  const isReplaced = row.moved_to_id ?? row._links?.closed_as_duplicate_of;
  return {
    id: String(row.id),
    identifier: row.references.full,
    url: row.web_url,
    title: row.title,
    body: row.description ?? '',
    slot: !isOpen && isReplaced ? 'cancelled' : slotOf(LABELS, row.labels, isOpen),
    state: row.state,
    labels: row.labels,
  };
}
