import * as z from 'zod';
import { Refusal } from '../base/errors';
import { TRACKER_TYPES } from '../config/config-schema';
import { configValue } from '../config/flow-config';
import type { Snapshot } from '../workspace/snapshot';
import { SLOTS, type Destination } from './tracker';

// `tracker.*` in .flow/config.json.

const text = z
  .union([z.string(), z.number()])
  .nullish()
  .transform((value) => String(value ?? '').trim() || undefined);
const states = z.record(z.string(), z.unknown()).nullish();
const lower = <const Name extends string>(names: readonly Name[]) =>
  z.string().trim().toLowerCase().pipe(z.enum(names));

const schema = z.object({
  type: lower(TRACKER_TYPES),
  conflictTiebreak: lower(['always-ask', 'flow-wins', 'tracker-wins']),
  readyState: text,
  staleAfterHours: z.number().min(0),
  specIds: lower(['flow', 'tracker']),
  perTracker: z.object({
    project: text,
    projectKey: text,
    projectId: text,
    teamId: text,
    host: text,
    baseUrl: text,
    issueType: text,
    blocksLinkType: text,
    statusMap: states,
  }),
  transport: z
    .object({
      timeoutS: z.number().positive().max(600).default(30),
      maxRetries: z.int().min(0).max(10).default(2),
      backoffCapS: z.number().min(0).max(3600).default(30),
    })
    .prefault({}),
  resolved: z
    .object({
      destination: z
        .object({ owner: text, repo: text, projectPath: text, stateIds: states, statusIds: states })
        .nullish(),
    })
    .nullish(),
});
export type Bridge = z.infer<typeof schema>;

export const isActive = (snapshot: Snapshot): boolean =>
  configValue(snapshot, 'tracker.enabled') === true ||
  schema.shape.type.safeParse(configValue(snapshot, 'tracker.type')).success;

export const findBridge = (snapshot: Snapshot): Bridge | undefined =>
  schema.safeParse(configValue(snapshot, 'tracker')).data;

export function requireBridge(snapshot: Snapshot): Bridge {
  if (!isActive(snapshot))
    throw new Refusal('tracker-inactive', 'No tracker is set up.', 'Run "specrill tracker setup".');
  return parseBridge(configValue(snapshot, 'tracker'));
}

export function parseBridge(value: unknown): Bridge {
  const { data, error } = schema.safeParse(value);
  if (data) return data;
  const [issue] = error.issues;
  throw new Refusal(
    'config-invalid',
    `${['tracker', ...(issue?.path ?? [])].join('.')} cannot be used: ${issue?.message ?? ''}.`,
    'Correct it in .flow/config.json.',
  );
}

/** The key of `perTracker` that names the project. */
export const PROJECT_KEYS = {
  github: 'project',
  gitlab: 'project',
  jira: 'projectKey',
  linear: 'teamId',
} as const;

export function projectOf({ type, perTracker, resolved }: Bridge): string | undefined {
  const { owner, repo, projectPath } = resolved?.destination ?? {};
  return perTracker[PROJECT_KEYS[type]] ?? (owner && repo ? `${owner}/${repo}` : projectPath);
}

export function destinationOf(bridge: Bridge): Destination {
  const { type, perTracker, resolved } = bridge;
  const { stateIds, statusIds } = resolved?.destination ?? {};
  const project = projectOf(bridge);
  if (!project)
    throw new Refusal(
      'tracker-unresolved',
      `tracker.perTracker.${PROJECT_KEYS[type]} is not set.`,
      'Run "specrill tracker setup".',
    );
  const named = { ...stateIds, ...statusIds, ...perTracker.statusMap };
  const statusMap = Object.fromEntries(
    SLOTS.flatMap((slot) => {
      const state = text.safeParse(named[slot]).data;
      return state ? [[slot, state]] : [];
    }),
  );
  const { issueType, blocksLinkType, projectId } = perTracker;
  return { project, statusMap, issueType, blocksLinkType, projectId };
}
