// What GitHub and GitLab share: an issue is open or closed, and labels say the rest.
import * as z from 'zod';
import { sha256 } from '../../base/digest';
import { quote } from '../../base/prose';
import { type Issue, type Slot, type Tracker, TrackerFailure } from '../tracker';
import {
  allPages,
  type HttpConnection,
  type FailureReader,
  openTransport,
  PAGE_SIZE,
} from '../transport';

export type StatusLabels = ReadonlyMap<string, Slot>;

export const STATUS_LABELS: StatusLabels = new Map([
  ['status:backlog', 'backlog'],
  ['status:todo', 'todo'],
  ['status:in-progress', 'in_progress'],
  ['status:in-review', 'in_review'],
  ['status:done', 'done'],
  ['status:verified', 'done'],
]);

/** The state outranks a label, since closing or reopening an issue leaves its labels behind. */
export function slotOf(
  known: StatusLabels,
  labels: readonly string[],
  isOpen: boolean,
): Slot | undefined {
  const slots = new Set(labels.flatMap((label) => known.get(folded(label)) ?? []));
  const [slot, other] = slots;
  if (other && (isOpen || slots.has('cancelled'))) return undefined;
  if (!isOpen) return slot === 'cancelled' ? slot : 'done';
  return !slot || slot === 'done' || slot === 'cancelled' ? 'in_progress' : slot;
}

export function planLabels(
  known: StatusLabels,
  labels: readonly string[],
  slot: Slot,
  verified: boolean,
): { add: string | undefined; remove: string[] } {
  const wanted = `status:${slot === 'done' && verified ? 'verified' : slot.replace('_', '-')}`;
  return {
    add: hasLabel(labels, wanted) ? undefined : wanted,
    remove: labels.filter((label) => known.has(folded(label)) && folded(label) !== wanted),
  };
}

export const folded = (name: string): string => name.trim().toLowerCase();

export const hasLabel = (labels: readonly string[], name: string): boolean =>
  labels.some((label) => folded(label) === folded(name));

/** `flow:<spec>`. A name that is too long or unfit for a label is cut, and a hash keeps it apart. */
export function backReference(spec: string, limit: number): string {
  const label = `flow:${spec}`;
  if (label.length <= limit && /^[\p{L}\p{N}._-]+$/u.test(spec)) return label;
  const hash = `~${sha256(spec).slice(0, 12)}`;
  return `flow:${spec.replace(/[^\w.-]+/g, '-')}`.slice(0, limit - hash.length) + hash;
}

/** No part of it can end a URL's path or climb out of it. */
export const isProjectPath = (path: string): boolean =>
  path.split('/').every((part) => /^[\w.-]+$/.test(part) && !/^\.+$/.test(part));

/** The number in `12`, `#12` or `<project>#12`. `currentName` is asked only if the names differ. */
export async function issueNumber(
  identifier: string,
  project: string,
  currentName: () => Promise<string>,
): Promise<number> {
  const [, named, number] = /^(?:([\w./-]*)#)?([1-9]\d{0,14})$/.exec(identifier.trim()) ?? [];
  if (!number)
    throw new TrackerFailure(
      'unresolved',
      `${quote(identifier)} is not a valid issue number.`,
      'Write it as "#12".',
    );
  if (!named || folded(named) === folded(project)) return Number(number);
  const name = await currentName();
  if (folded(named) === folded(name)) return Number(number);
  throw new TrackerFailure(
    'unresolved',
    `${quote(identifier)} is not an issue of ${quote(name)}.`,
    'Link an issue of this project, or run "specrill tracker setup".',
  );
}

/** Only the headers tell the last page: GitLab drops hidden notes from a page after cutting it. */
export function wholeList<Row>(
  connection: HttpConnection,
  readFailure: FailureReader,
  row: z.ZodType<Row>,
  pathOf: (paging: { per_page: number; page: number }) => string,
): Promise<Row[]> {
  return allPages<Row, number>(async (page = 1) => {
    let next: number | undefined;
    const send = openTransport(connection, (reply) => {
      const { headers } = reply;
      const hasMore = headers.get('link')?.includes('rel="next"') || headers.get('x-next-page');
      next = hasMore ? page + 1 : undefined;
      return readFailure(reply);
    });
    const path = pathOf({ per_page: PAGE_SIZE, page });
    const rows = await send(z.array(row), { method: 'GET', path });
    return { rows, next };
  });
}

/** Where a limit names no end, a minute is what GitHub asks for, and GitLab's usual period. */
export function waitOf(retryAfter: string | null, resetAt: string | null): number {
  if (retryAfter && /^\d+$/.test(retryAfter)) return Number(retryAfter) * 1000;
  return Number(resetAt) > 0 ? Number(resetAt) * 1000 - Date.now() : 60_000;
}

export async function linkPrByComment(
  tracker: Tracker,
  issue: Issue,
  url: string,
): Promise<boolean> {
  const line = `Flow-Next PR: ${url}`;
  const comments = await tracker.comments(issue);
  if (comments.some(({ body }) => body.split('\n').some((each) => each.trim() === line)))
    return false;
  await tracker.comment(issue, line);
  return true;
}

export const issuesOff = (project: string): TrackerFailure =>
  new TrackerFailure(
    'rejected',
    `Issues are disabled in ${quote(project)}.`,
    'Enable them in the project settings.',
  );
