import { isRefusal } from '../../base/errors';
import type { RefusalCode } from '../../base/refusal-codes';
import { linkOf } from '../../dialects/flow/tracker-link';
import { requirePerson } from '../../session/guards';
import { readProject, type Session } from '../../session/session';
import { requireSpec } from '../../specs/lookup';
import { matchSpecs } from '../../specs/resolve';
import { linkStatusOf } from '../link-status';
import { loadSyncRecord } from '../record';
import { isFailure } from '../tracker';
import { exchange, type Direction } from './exchange';
import { identifierOf, importIssue } from './import-issue';
import { createIssue, ensureIssue, findIssue, linkIssue } from './issue';
import {
  describeSyncResult,
  connectToTracker,
  syncSpec,
  type TrackerConnection,
  type SyncResult,
} from './sync';
import type { Side } from './unit-merge';

export interface SyncRequest {
  /** A spec, or an issue to make one from. Without it, every linked spec. */
  readonly spec?: string;
  readonly keep?: Side;
}

/** After these, the other specs would only fail alike. */
const FATAL: readonly RefusalCode[] = [
  'tracker-auth',
  'tracker-rate-limited',
  'tracker-unreachable',
];

export async function syncSpecs(
  session: Session,
  direction: Direction,
  { spec: typed, keep }: SyncRequest,
) {
  if (keep) requirePerson(session);
  const connection = await connectToTracker(session);
  const project = await readProject(connection.session);
  const isIssue =
    typed !== undefined && !/^fn-/i.test(typed) && matchSpecs(project, typed).length === 0;
  const named = isIssue && direction !== 'push' ? await importIssue(connection, typed) : undefined;
  if (named?.created && session.dryRun)
    return report(connection, [
      { spec: named.id, actions: ['created the spec'], warnings: [], conflicts: [] },
    ]);
  const isDue = (spec: (typeof project.specs)[number]) =>
    linkOf(spec).identifier &&
    (!spec.done ||
      linkStatusOf(spec, Date.now())?.state !== 'synced' ||
      // Closed on its branch, and the merge is still to come.
      loadSyncRecord(session.layout, spec.id).unfinished);
  const ids =
    typed === undefined
      ? project.specs.filter(isDue).map(({ id }) => id)
      : [named?.id ?? requireSpec(project, typed).id];
  const results: SyncResult[] = [];
  for (const id of ids) {
    const result = await syncSpec(connection, id, keep, async (each) => {
      if (named?.created) each.actions.add('created the spec');
      const issue = direction === 'pull' ? await findIssue(each) : await ensureIssue(each);
      if (issue) await exchange(each, issue, direction);
      else if (direction === 'pull')
        each.warnings.add(`It has no issue. Run "specrill tracker push ${id}" to create one.`);
    });
    results.push(result);
    if (result.failure && FATAL.includes(result.failure.code)) break;
  }
  return report(connection, results, ids.length - results.length);
}

/** Without `issue`, a spec gets a new one unless its own still exists. */
export async function linkSpec(session: Session, typed: string, named: string | undefined) {
  const connection = await connectToTracker(session);
  const { id } = requireSpec(await readProject(connection.session), typed);
  const chosen =
    named === undefined ? undefined : await connection.tracker.get(identifierOf(connection, named));
  const result = await syncSpec(connection, id, undefined, async (each) => {
    const own = () =>
      findIssue(each).catch((error: unknown) => {
        if (!isFailure(error, 'not-found') && !isRefusal(error, 'tracker-stale-id')) throw error;
      });
    const issue = chosen
      ? await linkIssue(each, await connection.tracker.get(chosen.identifier))
      : ((await own()) ?? (await createIssue(each)));
    if (issue && !session.dryRun) await exchange(each, issue, 'reconcile');
  });
  return report(connection, [result]);
}

function report({ session }: TrackerConnection, results: SyncResult[], left = 0) {
  const lines = [
    ...(session.dryRun ? ['Nothing was written. A real run would report:'] : []),
    ...results.map(describeSyncResult),
    ...(left > 0 ? [`${left} more were not tried.`] : []),
    ...(results.some(({ conflicts }) => conflicts.length > 0)
      ? [
          'Edit the spec or the issue until they match, or run "specrill tracker sync <spec> --keep flow" or "--keep tracker".',
        ]
      : []),
  ];
  return {
    specs: results,
    ok: results.every(({ conflicts, failure }) => conflicts.length === 0 && !failure),
    message:
      results.length > 0
        ? lines.join('\n')
        : 'No open spec has an issue. Run "specrill tracker link <spec>" to create one.',
  };
}
