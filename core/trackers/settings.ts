import { Refusal } from '../base/errors';
import type { Config, TrackerType } from '../config/config-schema';
import {
  configOf,
  parsedConfigOf,
  requireConfigSection,
  type ParsedConfig,
} from '../config/flow-config';
import type { Snapshot } from '../workspace/snapshot';
import { SLOTS, type Destination } from './tracker';

// `tracker.*` in .flow/config.json.

export type TrackerSettings = Config['tracker'] & { readonly type: TrackerType };

export function isActive(snapshot: Snapshot): boolean {
  const { enabled, type } = configOf(snapshot).tracker;
  return enabled || type !== null;
}

/** Nothing unless a tracker is set up, with usable settings. */
export function findTrackerSettings(snapshot: Snapshot): TrackerSettings | undefined {
  const { config, problems } = parsedConfigOf(snapshot);
  const { type } = config.tracker;
  return type && !problems.some(({ key }) => key.startsWith('tracker'))
    ? { ...config.tracker, type }
    : undefined;
}

export function requireTrackerSettings(snapshot: Snapshot): TrackerSettings {
  if (!isActive(snapshot))
    throw new Refusal('tracker-inactive', 'No tracker is set up.', 'Run "specrill tracker setup".');
  return trackerSettingsIn(parsedConfigOf(snapshot));
}

export function trackerSettingsIn(parsed: ParsedConfig): TrackerSettings {
  const { type, ...settings } = requireConfigSection(parsed, 'tracker');
  if (type) return { ...settings, type };
  throw new Refusal('config-invalid', 'tracker.type is not set.', 'Run "specrill tracker setup".');
}

/** The key of `perTracker` that names the project. */
export const PROJECT_KEYS = {
  github: 'project',
  gitlab: 'project',
  jira: 'projectKey',
  linear: 'teamId',
} as const;

export function projectOf({ type, perTracker, resolved }: TrackerSettings): string | undefined {
  const { owner, repo, projectPath } = resolved?.destination ?? {};
  return perTracker[PROJECT_KEYS[type]] ?? (owner && repo ? `${owner}/${repo}` : projectPath);
}

export function destinationOf(settings: TrackerSettings): Destination {
  const { type, perTracker, resolved } = settings;
  const { stateIds, statusIds } = resolved?.destination ?? {};
  const project = projectOf(settings);
  if (!project)
    throw new Refusal(
      'tracker-unresolved',
      `tracker.perTracker.${PROJECT_KEYS[type]} is not set.`,
      'Run "specrill tracker setup".',
    );
  const named = { ...stateIds, ...statusIds, ...perTracker.statusMap };
  const statusMap = Object.fromEntries(
    SLOTS.flatMap((slot) => {
      const value = named[slot];
      const state =
        (typeof value === 'string' || typeof value === 'number') && String(value).trim();
      return state ? [[slot, state]] : [];
    }),
  );
  const { issueType, blocksLinkType, projectId } = perTracker;
  return { project, statusMap, issueType, blocksLinkType, projectId };
}
