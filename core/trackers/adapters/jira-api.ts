import * as z from 'zod';
import { quote } from '../../base/prose';
import { slotOf, type State } from './states';
import { TrackerFailure, type Destination, type Issue, type Slot } from '../tracker';
import {
  openTransport,
  rateLimited,
  unauthorised,
  type HttpConnection,
  type FailureReader,
  type Send,
} from '../transport';

/** One project, through version 2 of the API: both editions have it, and its bodies are strings. */
export interface Jira extends Destination {
  readonly send: Send;
  readonly read: <T>(schema: z.ZodType<T>, path: string) => Promise<T>;
  readonly write: (method: string, path: string, body?: unknown) => Promise<unknown>;
  readonly toIssue: (row: Row) => Issue;
}

export function connectJira(connection: HttpConnection, destination: Destination): Jira {
  if (!/^[A-Z]\w*$/i.test(destination.project))
    throw new TrackerFailure(
      'unresolved',
      `${quote(destination.project)} is not the key of a Jira project.`,
      'Correct tracker.perTracker.projectKey.',
    );
  const transport = openTransport(connection, readFailure);
  const send: Send = (schema, request) =>
    transport(schema, { ...request, path: `/rest/api/2${request.path}` });
  return {
    ...destination,
    project: destination.project.toUpperCase(),
    send,
    read: (schema, path) => send(schema, { method: 'GET', path }),
    write: (method, path, body) => send(z.unknown(), { method, path, body }),
    toIssue: ({ id, key, fields }) => {
      const slot = slotOf(fields.status, destination.statusMap);
      const isDropped = slot === 'done' && DROPPED.test(fields.resolution?.name ?? '');
      return {
        id,
        identifier: key,
        url: `${connection.baseUrl}/browse/${encodeURIComponent(key)}`,
        title: fields.summary,
        body: fields.description ?? '',
        slot: isDropped ? 'cancelled' : slot,
        state: fields.status.name,
        labels: fields.labels ?? [],
      };
    },
  };
}

export function issuePath(keyOrId: string): string {
  if (/^(?:[A-Z]\w*-)?\d+$/i.test(keyOrId)) return `/issue/${encodeURIComponent(keyOrId)}`;
  throw new TrackerFailure(
    'unresolved',
    `${quote(keyOrId)} is not the key of a Jira issue.`,
    'Use a key such as WOR-12.',
  );
}

export const readIssue = async (jira: Jira, keyOrId: string): Promise<Issue> =>
  jira.toIssue(await jira.read(Row, `${issuePath(keyOrId)}?fields=${FIELDS.join()}`));

/** The server may give fewer rows than were asked for. */
export const offsetPage = <T>(rows: readonly T[], startAt: number, total: number) => ({
  rows,
  next: startAt + rows.length < total ? startAt + rows.length : undefined,
});

const DROPPED =
  /\b(?:cancell?ed|won['’]?t ?(?:do|fix)|rejected|declined|duplicate|abandoned|obsolete)\b/i;

function kindOf(category: string, name: string): Slot | undefined {
  if (category === 'new') return /^backlog$/i.test(name.trim()) ? 'backlog' : 'todo';
  if (category === 'done') return DROPPED.test(name) ? 'cancelled' : 'done';
  return category === 'indeterminate' ? 'in_progress' : undefined;
}

export const Named = z.object({ id: z.string(), name: z.string() });

export const Status = Named.extend({ statusCategory: z.object({ key: z.string() }) }).transform(
  ({ id, name, statusCategory }): State => ({ id, name, kind: kindOf(statusCategory.key, name) }),
);

export const FIELDS = ['summary', 'description', 'status', 'resolution', 'labels'];

export const Row = z.object({
  id: z.string(),
  key: z.string(),
  fields: z.object({
    summary: z.string(),
    description: z.string().nullish(),
    status: Status,
    resolution: z.object({ name: z.string() }).nullish(),
    labels: z.array(z.string()).nullish(),
  }),
});
type Row = z.infer<typeof Row>;

const readFailure: FailureReader = ({ status, headers }) => {
  // Jira may serve a bad token as an anonymous visitor, who gets a 404 or an empty search.
  if (/_(?:FAILED|DENIED)/.test(headers.get('x-seraph-loginreason') ?? '') && status !== 403)
    return unauthorised();
  if (status !== 429 || headers.has('retry-after')) return undefined;
  return rateLimited(Date.parse(headers.get('x-ratelimit-reset') ?? '') - Date.now() || 0);
};
