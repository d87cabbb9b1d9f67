import type { Project, Spec } from '../specs/project';
import { findTrackerSettings } from './settings';
import { baseOf, linkOf } from '../dialects/flow/tracker-link';
import { loadSyncRecord, trackerSideFile, type SyncConflict } from './record';
import { projectionOf } from './sync/units';

export interface LinkStatus {
  readonly spec: string;
  readonly identifier: string | null;
  readonly url: string | null;
  readonly lastSyncedAt: string | null;
  /** The first that applies. `changed` is a spec with edits that the tracker lacks. */
  readonly state: 'conflict' | 'failed' | 'changed' | 'stale' | 'synced';
  readonly conflicts: readonly SyncConflict[];
  readonly failure: string | null;
  /** A file with the tracker's side of a conflict in the body. */
  readonly trackerSide: string | null;
}

export const trackerSettingsOf = (project: Project) => findTrackerSettings(project.snapshot);

/** From local files alone. Nothing for a spec that has no issue and has not tried to get one. */
export function linkStatusOf(spec: Spec, now: number): LinkStatus | undefined {
  const settings = spec.project.derive(trackerSettingsOf);
  if (!settings) return undefined;
  const link = linkOf(spec);
  const { conflicts, failure, checkedAt } = loadSyncRecord(spec.project.snapshot.layout, spec.id);
  if (!link.identifier && !failure) return undefined;
  const seen = Math.max(
    ...[checkedAt, link.lastSyncedAt].map((time) => Date.parse(time ?? '') || 0),
  );
  const stateOf = () => {
    if (conflicts.length > 0) return 'conflict';
    if (failure) return 'failed';
    if (spec.done) return 'synced';
    if (isAhead(spec)) return 'changed';
    return now - seen > settings.staleAfterHours * 3_600_000 ? 'stale' : 'synced';
  };
  return {
    spec: spec.id,
    identifier: link.identifier ?? null,
    url: link.url ?? null,
    lastSyncedAt: link.lastSyncedAt ?? null,
    state: stateOf(),
    conflicts,
    failure: failure ?? null,
    trackerSide: conflicts.some(({ about }) => about === 'body')
      ? trackerSideFile(spec.project.snapshot.layout, spec.id)
      : null,
  };
}

/** Whether the spec has edits that were not pushed yet. */
export function isAhead(spec: Spec): boolean {
  const [{ baseFlow }, text] = [baseOf(linkOf(spec)), spec.body?.text ?? ''];
  return baseFlow !== text && projectionOf(baseFlow) !== projectionOf(text);
}

/** The line after a pull request's footer that ties it to the issue without closing that. */
export function referenceTo(spec: Spec): string {
  const [type, identifier] = [
    spec.project.derive(trackerSettingsOf)?.type,
    linkOf(spec).identifier ?? '',
  ];
  if (type === 'github' && /^#\d+$/.test(identifier)) return `\nRefs ${identifier}\n`;
  return type === 'linear' && /^\w+-\d+$/.test(identifier) ? `\nRef ${identifier}\n` : '';
}
