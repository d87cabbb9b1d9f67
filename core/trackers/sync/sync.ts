import path from 'node:path';
import { Refusal } from '../../base/errors';
import type { RefusalCode } from '../../base/refusal-codes';
import { openTools } from '../../host/tools';
import { change } from '../../session/change';
import { requireTrust } from '../../session/guards';
import { readProject, type Session } from '../../session/session';
import { requireSpec } from '../../specs/lookup';
import type { Spec } from '../../specs/project';
import { CONFIG_LOCK, reviewLock } from '../../store/flowctl-locks';
import { withFolderLock } from '../../store/folder-lock';
import type { Write } from '../../store/write';
import { requireTrackerSettings, type TrackerSettings } from '../settings';
import { connect, requireSite } from '../connect';
import type { Sources } from '../credentials';
import { requireConfirmed } from '../hosts';
import { requireSyncRecord, saveSyncRecord, syncFolder, type SyncConflict } from '../record';
import type { Issue, Tracker } from '../tracker';
import { withRetries, type RetrySettings } from '../transport';
import type { Side } from './unit-merge';

// The frame of every sync: the connection, one spec's lock, the retries, and the record of how it ended.

export interface TrackerConnection {
  readonly session: Session;
  readonly settings: TrackerSettings;
  readonly tracker: Tracker;
  readonly retry: RetrySettings;
  /** The issues at `readyState`, asked for once. Absent if it is not set, or the tracker has no such label or state. */
  readyIssues(): Promise<Issue[] | undefined>;
}

export const sourcesOf = ({ layout, env, signal, findSecret }: Session): Sources => ({
  env,
  findSecret,
  tools: openTools(layout.root, env, signal),
});

export async function connectToTracker(
  session: Session,
  limits: Partial<RetrySettings> = {},
): Promise<TrackerConnection> {
  requireTrust(session);
  const settings = requireTrackerSettings((await readProject(session)).snapshot);
  const site = requireSite(settings, session.env);
  requireConfirmed(session.layout, session.env, settings.type, site);
  const retry = {
    ...settings.transport,
    signal: session.signal,
    progress: session.progress,
    ...limits,
  };
  const real = await connect(settings, site, sourcesOf(session), retry);
  const tracker = session.dryRun ? readOnly(real) : real;
  let readyIssues: Promise<Issue[] | undefined> | undefined;
  return {
    session,
    settings,
    tracker,
    retry,
    readyIssues: async () =>
      settings.readyState
        ? (readyIssues ??= tracker.listOpenIssues(settings.readyState))
        : undefined,
  };
}

function readOnly(tracker: Tracker): Tracker {
  const skip = () => Promise.resolve();
  return {
    ...tracker,
    create: () => Promise.reject(new Error('A dry run creates no issue.')),
    setBody: (_issue, body) => Promise.resolve(body),
    setSlot: skip,
    comment: skip,
    block: skip,
    unblock: skip,
    linkPr: () => Promise.resolve(false),
  };
}

/** One spec's sync, and what it has come to so far. */
export interface Sync extends TrackerConnection {
  readonly spec: string;
  /** A person's answer to its conflicts. */
  readonly keep: Side | undefined;
  readonly actions: Set<string>;
  readonly warnings: Set<string>;
  readonly accepted: Set<string>;
  conflicts: readonly SyncConflict[];
  /** The issue was in progress or in review when its status was last compared. */
  isUnfinished: boolean;
  /** The tracker's side of a conflict in the body. */
  side?: string;
}

export interface SyncResult {
  readonly spec: string;
  readonly actions: string[];
  readonly warnings: string[];
  readonly conflicts: string[];
  readonly failure?: { readonly code: RefusalCode; readonly message: string };
}

const LOCK_WAIT_MS = 10_000;

/** Every step reads before it writes, so after a lost reply `work` is simply run again. */
export function syncSpec(
  connection: TrackerConnection,
  spec: string,
  keep: Side | undefined,
  work: (sync: Sync) => Promise<void>,
): Promise<SyncResult> {
  const { layout, dryRun } = connection.session;
  async function run(): Promise<SyncResult> {
    const record = requireSyncRecord(layout, spec);
    const sync: Sync = {
      ...connection,
      spec,
      keep,
      actions: new Set(),
      warnings: new Set(),
      accepted: new Set(record.accepted),
      conflicts: record.conflicts,
      isUnfinished: record.unfinished ?? false,
    };
    const refusal = await withRetries(connection.retry, () => work(sync)).catch(
      (error: unknown) => {
        if (error instanceof Refusal) return error;
        throw error;
      },
    );
    if (!dryRun)
      saveSyncRecord(
        layout,
        spec,
        {
          ...record,
          ...(!refusal && { checkedAt: new Date().toISOString() }),
          failure: refusal?.message,
          unfinished: sync.isUnfinished || undefined,
          conflicts: [...sync.conflicts],
          accepted: [...sync.accepted],
        },
        sync.side,
      );
    return {
      spec,
      actions: [...sync.actions],
      warnings: [...sync.warnings],
      conflicts: sync.conflicts.map(({ text }) => text),
      ...(refusal && { failure: { code: refusal.code, message: refusal.message } }),
    };
  }
  if (dryRun) return run();
  const folder = syncFolder(layout);
  return withFolderLock(folder, path.join(folder, `${spec}.lock`), run, LOCK_WAIT_MS);
}

/** Replaces the conflicts of one kind with those that hold now. */
export function setConflicts(
  sync: Sync,
  about: SyncConflict['about'],
  found: readonly Omit<SyncConflict, 'about'>[],
): void {
  sync.conflicts = [
    ...sync.conflicts.filter((each) => each.about !== about),
    ...found.filter(({ key }) => !sync.accepted.has(key)).map((each) => ({ ...each, about })),
  ];
}

export const specOf = async ({ session, spec }: Sync): Promise<Spec> =>
  requireSpec(await readProject(session), spec);

/** flowctl writes the tracker block under its config lock, and the rest of a sidecar under the review lock. */
export const changeLinked = <Result extends object>(
  { session, spec }: Sync,
  plan: (spec: Spec, now: string) => { writes: readonly Write[]; result: Result },
): Promise<Result> =>
  change(session, (project, now) => {
    const { writes, result } = plan(requireSpec(project, spec), now);
    return { writes, result, locks: writes.length > 0 ? [CONFIG_LOCK, reviewLock(spec)] : [] };
  });

export const writeLinked = (
  sync: Sync,
  plan: (spec: Spec, now: string) => Write,
): Promise<object> =>
  changeLinked(sync, (spec, now) => ({ writes: [plan(spec, now)], result: {} }));

export const tiebreakOf = ({ conflictTiebreak }: TrackerSettings): Side | undefined =>
  (({ 'flow-wins': 'flow', 'tracker-wins': 'tracker', 'always-ask': undefined }) as const)[
    conflictTiebreak
  ];

export function describeSyncResult({
  spec,
  actions,
  warnings,
  conflicts,
  failure,
}: SyncResult): string {
  const notes = [
    ...warnings,
    ...conflicts.map((text) => `Conflict: ${text}`),
    ...(failure ? [failure.message] : []),
  ];
  const isStuck = failure !== undefined || conflicts.length > 0;
  const state = actions.join(', ') || (isStuck ? 'not synced' : 'up to date');
  return [`${spec}: ${state}.`, ...notes.map((note) => `  ${note}`)].join('\n');
}
