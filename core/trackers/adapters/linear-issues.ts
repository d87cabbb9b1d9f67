import * as z from 'zod';
import { nodes, notFound, pageOf, PAGING, type Linear } from './linear-api';
import { slotOf, type State } from './states';
import type { Destination, Issue, Slot } from '../tracker';

const KINDS = new Map<string, Slot>([
  ['triage', 'backlog'],
  ['backlog', 'backlog'],
  ['unstarted', 'todo'],
  ['started', 'in_progress'],
  ['completed', 'done'],
  ['canceled', 'cancelled'],
  ['duplicate', 'cancelled'],
]);

export const STATE = 'id name type';
export const WorkflowState = z
  .object({ id: z.string(), name: z.string(), type: z.string() })
  .transform(({ id, name, type }): State => ({ id, name, kind: KINDS.get(type) }));

const Label = z.object({ name: z.string() });

// Nested page sizes multiply into a query's cost, which is limited, so few labels come at first.
export const ISSUE = `id identifier url title description trashed state { ${STATE} }
  labels(first: 20) ${nodes('name')}`;
export const Row = z.object({
  id: z.string(),
  identifier: z.string(),
  url: z.string(),
  title: z.string(),
  description: z.string().nullable(),
  trashed: z.boolean().nullable(),
  state: WorkflowState,
  labels: pageOf(Label),
});

export async function toIssue(
  linear: Linear,
  row: z.infer<typeof Row>,
  statusMap: Destination['statusMap'],
): Promise<Issue> {
  // A deleted issue can still be read while it is in the trash.
  if (row.trashed) throw notFound('issue');
  const { id, identifier, url, title, state } = row;
  const labels = row.labels.pageInfo.hasNextPage
    ? await listOf(linear, id, 'labels', 'name', Label)
    : row.labels.nodes;
  return {
    id,
    identifier,
    url,
    title,
    body: row.description ?? '',
    slot: slotOf(state, statusMap),
    state: state.name,
    labels: labels.map(({ name }) => name),
  };
}

/** One of an issue's connections, whole. */
export function listOf<T>(
  linear: Linear,
  id: string,
  connection: 'labels' | 'comments' | 'inverseRelations' | 'attachments',
  fields: string,
  node: z.ZodType<T>,
): Promise<T[]> {
  return linear.list(
    z.object({ page: pageOf(node) }).transform(({ page }) => page),
    `query ($id: String!, $after: String) {
      issue(id: $id) { page: ${connection}(${PAGING}) ${nodes(fields)} }
    }`,
    { id },
  );
}
