import * as z from 'zod';
import { FIELDS, offsetPage, readIssue, Row, type Jira } from './jira-api';
import { isFailure, TrackerFailure, type Issue } from '../tracker';
import { allPages, PAGE_SIZE } from '../transport';

/** The index is not filled in order, so this many keys up to its newest are checked too. */
const LOOK_BACK = 10;
/** Deleted and hidden issues leave gaps. This many missing keys in a row are taken as the end. */
const GAP = 3;
const MAX_UNINDEXED = 100;

const TokenPage = z.object({ issues: z.array(Row), nextPageToken: z.string().nullish() });
const OffsetPage = z.object({ issues: z.array(Row), total: z.number() });

/** The project's issues that have this status or label, oldest first. */
export function search(jira: Jira, field: 'status' | 'labels', value: string): Promise<Issue[]> {
  const jql = `project = ${literal(jira.project)} AND ${field} = ${literal(value)} ORDER BY key ASC`;
  return allPages<Issue, string | number>((cursor) => page(jira, jql, PAGE_SIZE, cursor));
}

/**
 * A new issue may be missing from searches for minutes, and `reconcileIssues` needs the id that a
 * lost reply held. Keys are given out in order and a read by key is current, so those are tried.
 */
export async function findLabelled(jira: Jira, label: string): Promise<Issue | undefined> {
  const hasLabel = (issue: Issue) => issue.labels.includes(label);
  const indexed = (await search(jira, 'labels', label)).find(hasLabel);
  if (indexed) return indexed;

  const jql = `project = ${literal(jira.project)} ORDER BY key DESC`;
  const { rows } = await page(jira, jql, LOOK_BACK);
  const known = new Map(rows.map((issue) => [Number(issue.identifier.split('-').at(-1)), issue]));
  const newest = Math.max(0, ...known.keys());
  let last = newest;
  for (let number = Math.max(1, newest - LOOK_BACK + 1); number <= last + GAP; number++) {
    if (number > newest + MAX_UNINDEXED)
      throw new TrackerFailure(
        'truncated',
        "Jira's search index is too far behind to tell whether the issue exists.",
        'Try again in a few minutes.',
      );
    const issue = known.get(number) ?? (await findByKey(jira, `${jira.project}-${number}`));
    if (issue && hasLabel(issue)) return issue;
    if (issue) last = Math.max(last, number);
  }
  return undefined;
}

const findByKey = (jira: Jira, key: string) =>
  readIssue(jira, key).catch((error: unknown) => {
    // Data Center answers 403 for an issue that the token may not see.
    if (
      isFailure(error, 'not-found') ||
      (isFailure(error, 'rejected') && error.detail.status === 403)
    )
      return undefined;
    throw error;
  });

async function page(jira: Jira, jql: string, maxResults: number, cursor?: string | number) {
  const request = { method: 'POST', reads: true };
  const query = { jql, fields: FIELDS, maxResults };
  if (jira.isCloud) {
    const body = { ...query, nextPageToken: cursor };
    const reply = await jira.send(TokenPage, { ...request, path: '/search/jql', body });
    return { rows: reply.issues.map(jira.toIssue), next: reply.nextPageToken ?? undefined };
  }
  const body = { ...query, startAt: Number(cursor ?? 0) };
  const reply = await jira.send(OffsetPage, { ...request, path: '/search', body });
  return offsetPage(reply.issues.map(jira.toIssue), body.startAt, reply.total);
}

const literal = (text: string) => `"${text.replace(/["\\]/g, '\\$&')}"`;
