import * as z from 'zod';
import { quote } from '../../base/prose';
import {
  connectJira,
  issuePath,
  Named,
  offsetPage,
  readIssue,
  Status,
  type Jira,
} from './jira-api';
import { relations } from './jira-links';
import { findLabelled, search } from './jira-search';
import { isCalled, isOpen, names, planMove } from './states';
import {
  isFailure,
  TrackerFailure,
  type Comment,
  type Destination,
  type Draft,
  type Issue,
  type Slot,
  type Tracker,
} from '../tracker';
import { allPages, PAGE_SIZE, type HttpConnection } from '../transport';

const Id = z.object({ id: z.string() });
const IssueTypes = z.array(Named.extend({ subtask: z.boolean(), statuses: z.array(Status) }));
const Fields = z.array(z.object({ fieldId: z.string() }));
// Cloud and Data Center name the list differently.
const Screen = z.union([
  z.object({ total: z.number(), fields: Fields }),
  z.object({ total: z.number(), values: Fields }),
]);
const Edited = z.object({ fields: z.object({ description: z.string().nullable() }) });
const Placed = z.object({ fields: z.object({ status: Status, issuetype: Id, project: Id }) });
const Transitions = z.object({ transitions: z.array(Id.extend({ to: Id })) });
const RemoteLinks = z.array(z.object({ object: z.object({ url: z.string() }) }));
const Comments = z.object({
  total: z.number(),
  comments: z.array(
    z.object({
      author: z.object({ displayName: z.string() }).nullish(),
      body: z.string().default(''),
      created: z.string().pipe(z.coerce.date()),
    }),
  ),
});

export function openJira(connection: HttpConnection, destination: Destination): Tracker {
  const jira = connectJira(connection, destination);
  return {
    maxBody: 32_767,
    readyBy: 'state',
    alwaysFenced: false,
    loadMarkup,
    async verify() {
      // A public project answers without credentials.
      await jira.read(z.object({}), '/myself');
      return (await jira.read(Named, projectPath(jira.project))).name;
    },
    get: (identifier) => readIssue(jira, identifier),
    find: (draft) => findLabelled(jira, labelOf(draft)),
    create: (draft) => create(jira, draft),
    setBody: (issue, body) => setBody(jira, issue, body),
    setSlot: (issue, slot) => setSlot(jira, issue, slot),
    comments: (issue) => comments(jira, issue),
    comment: async (issue, body) => comment(jira, issue, (await loadMarkup()).write(body)),
    async listOpenIssues(name) {
      const statuses = (await issueTypes(jira)).flatMap((type) => type.statuses);
      const status = statuses.find((each) => isCalled(each, name));
      return status && (await search(jira, 'status', status.name)).filter(isOpen);
    },
    ...relations(jira),
    linkPr: (issue, url) => linkPr(jira, issue, url),
  };
}

const loadMarkup = async () => (await import('../wiki/markup')).WIKI;

async function create(jira: Jira, draft: Draft): Promise<Issue> {
  const type = await creatableType(jira);
  const description = normalised(draft.body);
  const fields = {
    project: { key: jira.project },
    issuetype: { id: type.id },
    summary: draft.title,
    description,
    labels: [labelOf(draft)],
  };
  const { id } = await jira.send(Id, { method: 'POST', path: '/issue', body: { fields } });
  // An automation rule may have edited the description before this read.
  return { ...(await readIssue(jira, id)), body: description };
}

async function creatableType(jira: Jira) {
  const next = 'name another type in tracker.perTracker.issueType.';
  const types = (await issueTypes(jira)).filter(({ subtask }) => !subtask);
  const wanted = jira.issueType ?? 'Task';
  const type = types.find((each) => isCalled(each, wanted));
  if (!type)
    throw new TrackerFailure(
      'unresolved',
      `The project has no issue type ${quote(wanted)}, only ${names(types)}.`,
      `Add it, or ${next}`,
    );
  const path = `/issue/createmeta/${encodeURIComponent(jira.project)}/issuetypes/${encodeURIComponent(type.id)}`;
  const fields = await allPages(async (startAt: number | undefined = 0) => {
    const screen = await jira.read(Screen, `${path}?startAt=${startAt}&maxResults=${PAGE_SIZE}`);
    return offsetPage('fields' in screen ? screen.fields : screen.values, startAt, screen.total);
  });
  for (const needed of ['description', 'labels'])
    if (!fields.some(({ fieldId }) => fieldId === needed))
      throw new TrackerFailure(
        'unresolved',
        `The create screen of ${quote(type.name)} lacks the field "${needed}".`,
        `Have a Jira administrator add it, or ${next}`,
      );
  return type;
}

async function setBody(jira: Jira, issue: Issue, body: string): Promise<string> {
  const description = normalised(body);
  const request = { method: 'PUT', path: issuePath(issue.id), body: { fields: { description } } };
  if (jira.isCloud) {
    const { fields } = await jira.send(Edited, {
      ...request,
      path: `${request.path}?returnIssue=true`,
    });
    return fields.description ?? '';
  }
  await jira.send(z.unknown(), request);
  return description;
}

/** Leaves Jira no white space to tidy, so that what is sent is what is stored. */
const normalised = (text: string) =>
  text
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd())
    .join('\n')
    .trim();

async function setSlot(jira: Jira, issue: Issue, slot: Exclude<Slot, 'cancelled'>): Promise<void> {
  const path = issuePath(issue.id);
  // The workflow is that of its own project and type, which need not be those of new issues.
  const { fields } = await jira.read(Placed, `${path}?fields=status,issuetype,project`);
  const types = await issueTypes(jira, fields.project.id);
  const statuses = types.find(({ id }) => id === fields.issuetype.id)?.statuses ?? [];
  const target = planMove(fields.status, slot, statuses, jira.statusMap);
  if (!target) return;
  const { transitions } = await jira.read(Transitions, `${path}/transitions`);
  const transition = transitions.find(({ to }) => to.id === target.id);
  if (!transition)
    throw new TrackerFailure(
      'unresolved',
      `${issue.identifier} has no transition from ${quote(fields.status.name)} to ${quote(target.name)}.`,
      'Move it in Jira, or name another state in tracker.perTracker.statusMap.',
    );
  await jira.write('POST', `${path}/transitions`, { transition: { id: transition.id } });
}

/** What we posted is compared with its Markdown. People's comments are quoted as they were typed. */
const OURS = /^<!-- flow-next:[^>]*-->\n\n/;

async function comments(jira: Jira, issue: Issue): Promise<Comment[]> {
  const path = `${issuePath(issue.id)}/comment?orderBy=created&maxResults=${PAGE_SIZE}`;
  const rows = await allPages(async (startAt: number | undefined = 0) => {
    const page = await jira.read(Comments, `${path}&startAt=${startAt}`);
    return offsetPage(page.comments, startAt, page.total);
  });
  const markup = rows.some(({ body }) => OURS.test(body)) ? await loadMarkup() : undefined;
  return rows.map(({ author, body, created }) => ({
    author: author?.displayName ?? 'Anonymous',
    body: markup && OURS.test(body) ? markup.read(body) : body,
    createdAt: created.toISOString(),
  }));
}

async function comment(jira: Jira, issue: Issue, body: string): Promise<void> {
  await jira.write('POST', `${issuePath(issue.id)}/comment`, { body });
}

async function linkPr(jira: Jira, issue: Issue, url: string): Promise<boolean> {
  const path = `${issuePath(issue.id)}/remotelink`;
  try {
    const links = await jira.read(RemoteLinks, path);
    if (links.some(({ object }) => object.url === url)) return false;
    const link = { globalId: `flow-next:pr:${url}`, object: { url, title: url } };
    await jira.write('POST', path, link);
  } catch (error) {
    // Linking is off, or the token may comment but not link.
    if (!isFailure(error, 'rejected') || error.detail.status !== 403) throw error;
    const text = `Flow-Next PR: ${url}`;
    if ((await comments(jira, issue)).some(({ body }) => body.trim() === text)) return false;
    await comment(jira, issue, text);
  }
  return true;
}

const labelOf = ({ spec }: Draft) => `flow:${spec}`;

const projectPath = (project: string) => `/project/${encodeURIComponent(project)}`;

const issueTypes = (jira: Jira, project = jira.project) =>
  jira.read(IssueTypes, `${projectPath(project)}/statuses`);
