import * as z from 'zod';
import { quote } from '../../base/prose';
import { connectLinear, nodes, notFound, pageOf, PAGING, type Linear } from './linear-api';
import { ISSUE, listOf, Row, STATE, toIssue, WorkflowState } from './linear-issues';
import { isCalled, isOpen, planMove } from './states';
import {
  TrackerFailure,
  type Comment,
  type Destination,
  type Draft,
  type Issue,
  type Tracker,
} from '../tracker';
import type { HttpConnection } from '../transport';

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

const Id = z.object({ id: z.string() });
const Name = z.object({ name: z.string() });
const Done = z.object({ success: z.literal(true) });
const Saved = z.object({ issue: Row });
const Placed = z.object({ state: WorkflowState, team: Id });
const Label = Id.extend({ team: Id.nullable() });
const Relation = Id.extend({ type: z.string(), issue: Id });
const CommentRow = z.object({
  body: z.string(),
  createdAt: z.string(),
  user: Name.nullable(),
  externalUser: Name.nullable(),
  botActor: z.object({ name: z.string().nullable() }).nullable(),
});

export function openLinear(connection: HttpConnection, destination: Destination): Tracker {
  const { project, projectId, statusMap } = destination;
  if (!UUID.test(project) && !/^[A-Z\d]+$/i.test(project))
    throw malformed(project, 'team', 'Correct tracker.perTracker.teamId.');
  const linear = connectLinear(connection);

  const update = ({ id }: Issue, input: object) =>
    linear.mutate(
      Saved,
      `mutation ($id: String!, $input: IssueUpdateInput!) {
        issueUpdate(id: $id, input: $input) { success issue { ${ISSUE} } }
      }`,
      { id, input },
    );

  async function issues(filter: object, includeArchived: boolean): Promise<Issue[]> {
    const rows = await linear.list(
      pageOf(Row),
      `query ($filter: IssueFilter, $includeArchived: Boolean, $after: String) {
        issues(filter: $filter, includeArchived: $includeArchived, ${PAGING}) ${nodes(ISSUE)}
      }`,
      { filter, includeArchived },
    );
    const kept = rows.filter(({ trashed }) => !trashed);
    return Promise.all(kept.map((row) => toIssue(linear, row, statusMap)));
  }

  return {
    maxBody: 250_000,
    readyBy: 'state',
    alwaysFenced: false,
    verify: async () => (await readTeam(linear, project)).name,
    async get(id) {
      if (!UUID.test(id) && !/^[A-Z\d]+-\d+$/i.test(id))
        throw malformed(id, 'issue', 'Use a key such as WOR-12.');
      const query = `query ($id: String!) { issue(id: $id) { ${ISSUE} } }`;
      return toIssue(linear, await linear.query(Row, query, { id }), statusMap);
    },
    async find(draft) {
      const labels = { some: { name: { eqIgnoreCase: labelOf(draft) } } };
      // Closed issues are archived in time. The list is newest first.
      return (await issues({ team: teamFilter(project), labels }, true)).at(-1);
    },
    async create(draft) {
      const teamId = (await readTeam(linear, project)).id;
      const labelIds = [await ensureLabel(linear, teamId, labelOf(draft))];
      const { issue } = await linear.mutate(
        Saved,
        `mutation ($input: IssueCreateInput!) {
          issueCreate(input: $input) { success issue { ${ISSUE} } }
        }`,
        { input: { teamId, projectId, labelIds, title: draft.title, description: draft.body } },
      );
      return toIssue(linear, issue, statusMap);
    },
    async setBody(issue, description) {
      const saved = await update(issue, { description });
      return (await toIssue(linear, saved.issue, statusMap)).body;
    },
    async setSlot(issue, slot) {
      // States belong to a team, and the issue may have moved to another.
      const query = `query ($id: String!) { issue(id: $id) { state { ${STATE} } team { id } } }`;
      const { state, team } = await linear.query(Placed, query, { id: issue.id });
      const target = planMove(state, slot, await statesOf(linear, team.id), statusMap);
      if (target) await update(issue, { stateId: target.id });
    },
    comments: (issue) => comments(linear, issue),
    async comment(issue, body) {
      await linear.mutate(
        Done,
        'mutation ($input: CommentCreateInput!) { commentCreate(input: $input) { success } }',
        { input: { issueId: issue.id, body } },
      );
    },
    async listOpenIssues(name) {
      const states = await statesOf(linear, (await readTeam(linear, project)).id);
      const state = states.find((each) => isCalled(each, name));
      return state && (await issues({ state: { id: { eq: state.id } } }, false)).filter(isOpen);
    },
    blockers: async (issue) => (await blocking(linear, issue)).map((each) => each.issue.id),
    async block(issue, blocker) {
      await linear.mutate(
        Done,
        'mutation ($input: IssueRelationCreateInput!) { issueRelationCreate(input: $input) { success } }',
        { input: { issueId: blocker.id, relatedIssueId: issue.id, type: 'blocks' } },
      );
    },
    async unblock(issue, blockerId) {
      const text = 'mutation ($id: String!) { issueRelationDelete(id: $id) { success } }';
      for (const relation of await blocking(linear, issue))
        if (relation.issue.id === blockerId) await linear.mutate(Done, text, { id: relation.id });
    },
    async linkPr({ id }, url) {
      const links = await listOf(linear, id, 'attachments', 'url', z.object({ url: z.string() }));
      if (links.some((link) => link.url === url)) return false;
      await linear.mutate(
        Done,
        'mutation ($id: String!, $url: String!) { attachmentLinkURL(issueId: $id, url: $url) { success } }',
        { id, url },
      );
      return true;
    },
  };
}

const teamFilter = (team: string) =>
  UUID.test(team) ? { id: { eq: team } } : { key: { eqIgnoreCase: team } };

async function readTeam(linear: Linear, keyOrId: string) {
  const teams = await linear.query(
    z.object({ nodes: z.array(Id.extend(Name.shape)) }),
    'query ($filter: TeamFilter) { teams(filter: $filter, first: 1) { nodes { id name } } }',
    { filter: teamFilter(keyOrId) },
  );
  const [team] = teams.nodes;
  if (!team) throw notFound('team');
  return team;
}

const statesOf = (linear: Linear, teamId: string) =>
  linear.list(
    pageOf(WorkflowState),
    `query ($filter: WorkflowStateFilter, $after: String) {
      workflowStates(filter: $filter, ${PAGING}) ${nodes(STATE)}
    }`,
    { filter: { team: { id: { eq: teamId } } } },
  );

const labelOf = ({ spec }: Draft) => `flow:${spec}`;

/** An issue takes labels by id only. One with no team belongs to the whole workspace. */
async function ensureLabel(linear: Linear, teamId: string, name: string): Promise<string> {
  const labels = await linear.list(
    pageOf(Label),
    `query ($filter: IssueLabelFilter, $after: String) {
      issueLabels(filter: $filter, ${PAGING}) ${nodes('id team { id }')}
    }`,
    { filter: { name: { eqIgnoreCase: name } } },
  );
  const usable = labels.find(({ team }) => !team || team.id === teamId);
  if (usable) return usable.id;
  const { issueLabel } = await linear.mutate(
    z.object({ issueLabel: Id }),
    `mutation ($input: IssueLabelCreateInput!) {
      issueLabelCreate(input: $input) { success issueLabel { id } }
    }`,
    { input: { teamId, name } },
  );
  return issueLabel.id;
}

async function comments(linear: Linear, issue: Issue): Promise<Comment[]> {
  const fields = 'body createdAt user { name } externalUser { name } botActor { name }';
  return (await listOf(linear, issue.id, 'comments', fields, CommentRow))
    .map(({ body, createdAt, user, externalUser, botActor }) => ({
      author: (user ?? externalUser ?? botActor)?.name ?? 'Linear',
      // Linear wraps issue keys in these tags, even inside a marker.
      body: body.replace(/<issue(?:\s[^<>]*)?>([^<>]*)<\/issue>/g, '$1'),
      createdAt,
    }))
    .sort((one, other) => Date.parse(one.createdAt) - Date.parse(other.createdAt));
}

async function blocking(linear: Linear, { id }: Issue) {
  const all = await listOf(linear, id, 'inverseRelations', 'id type issue { id }', Relation);
  return all.filter(({ type }) => type === 'blocks');
}

const malformed = (text: string, what: string, next: string) =>
  new TrackerFailure(
    'unresolved',
    `${quote(text)} is not the key or id of a Linear ${what}.`,
    next,
  );
