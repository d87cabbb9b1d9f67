import { Refusal } from '../base/errors';
import { TRACKER_TYPES, type TrackerType } from '../config/config-schema';
import { merged, parseConfig, storedConfig } from '../config/flow-config';
import { GitError } from '../host/git';
import { change } from '../session/change';
import { requirePerson, requireTrust } from '../session/guards';
import { readProject, type Session } from '../session/session';
import { CONFIG_LOCK } from '../store/flowctl-locks';
import { writeRecord, type Fields } from '../store/record-write';
import { CONFIG_FILE } from '../workspace/layout';
import { findTrackerClues } from './clues';
import { connect, requireSite } from './connect';
import { confirm, findSite, siteInEnvironment } from './hosts';
import { findTrackerSettings, PROJECT_KEYS, projectOf, trackerSettingsIn } from './settings';
import { sourcesOf } from './sync/sync';
import { PROJECT_HINTS, TRACKER_NAMES } from './tracker';

/** The clues, and for each tracker the answers that are known already. It makes no request. */
export async function discoverTrackers(session: Session) {
  requireTrust(session);
  const { env, git, layout } = session;
  const settings = findTrackerSettings((await readProject(session)).snapshot);
  const origin =
    (await git?.text(['remote', 'get-url', 'origin']).catch((error: unknown) => {
      // Without an origin, no project is suggested.
      if (!(error instanceof GitError)) throw error;
    })) ?? '';
  const [, host, path] =
    /^(?:\w+:\/\/)?(?:[^@/]+@)?([^:/]+)(?::\d+)?[:/](.+?)(?:\.git)?\/?$/.exec(origin.trim()) ?? [];
  const known = (type: TrackerType) => {
    const own = settings?.type === type ? settings : undefined;
    const url = findSite(type, env, own?.perTracker[siteKey(type)]);
    const project =
      (own && projectOf(own)) ?? (url && new URL(url).hostname === host ? path : undefined);
    return {
      type,
      name: TRACKER_NAMES[type],
      url: url ?? null,
      urlIsFixed: siteInEnvironment(type, env) !== undefined,
      /** The vendor's or the environment's, as opposed to one that the repository names. */
      urlIsOwn: url === findSite(type, env, undefined),
      project: project ?? null,
      projectHint: PROJECT_HINTS[type],
    };
  };
  return {
    signals: await findTrackerClues(layout.root, sourcesOf(session)),
    configured: settings?.type ?? null,
    trackers: TRACKER_TYPES.map(known),
  };
}

const siteKey = (type: TrackerType) => (type === 'jira' ? 'baseUrl' : 'host');

const EVENTS = {
  capture: 'reconcile',
  interview: 'reconcile',
  plan: 'reconcile',
  makePr: 'reconcile',
  work: { firstClaim: 'push', done: 'comment' },
  completionReview: 'comment',
  resolvePr: 'comment',
  land: { merged: 'push' },
};

export interface TrackerChoice {
  readonly type: TrackerType;
  readonly project: string;
  readonly url: string;
  readonly readyState?: string;
}

/** Calling it is the confirmation: `url` is the address that the person has seen or typed. */
export async function setUpTracker(
  session: Session,
  { type, project, url, readyState }: TrackerChoice,
) {
  requirePerson(session);
  requireTrust(session);
  const { env, layout } = session;
  const { snapshot } = await readProject(session);
  const old = findTrackerSettings(snapshot);
  const site = findSite(type, {}, url);
  const fields: Fields = {
    type,
    enabled: true,
    ...(readyState && { readyState }),
    // A second person's confirmation leaves the team's choices alone.
    ...(!old && { perEvent: EVENTS }),
    ...(old && (old.type !== type || projectOf(old) !== project) && { resolved: null }),
    perTracker: {
      [PROJECT_KEYS[type]]: project,
      ...(!env.SPECRILL_TRACKER_URL && {
        [siteKey(type)]: type === 'jira' ? site : hostOf(type, site),
      }),
    },
  };
  const settings = trackerSettingsIn(
    parseConfig(merged(storedConfig(snapshot), { tracker: fields })),
  );
  const used = requireSite(settings, env);
  if (used !== site)
    throw new Refusal(
      'tracker-address',
      `An environment variable sets the tracker's address to ${used}, not ${site ?? url}.`,
      'Unset the variable, or run setup with that address.',
    );
  const sources = sourcesOf(session);
  const tracker = await connect(settings, used, sources, {
    ...settings.transport,
    signal: session.signal,
  });
  const name = await tracker.verify();
  const present = (await findTrackerClues(layout.root, sources)).filter(
    (clue) => clue.present && clue.type === type,
  );
  const result = await change(session, ({ snapshot: fresh }, now) => {
    const stored = storedConfig(fresh);
    const provenance = `Confirmed on ${now.slice(0, 10)}. Signals: ${present.map((each) => each.name).join(', ') || 'a token in the editor'}.`;
    const isSame =
      old?.type === type &&
      projectOf(old) === project &&
      requireSite(old, env) === used &&
      !readyState;
    return {
      writes: isSame
        ? []
        : [
            writeRecord(
              CONFIG_FILE,
              fresh.file(CONFIG_FILE),
              merged(stored, { tracker: { ...fields, provenance } }),
            ),
          ],
      locks: [CONFIG_LOCK],
      result: { type, url: used, project, message: `Specs sync with ${name} at ${used}.` },
    };
  });
  if (!session.dryRun) confirm(layout, env, type, used);
  return result;
}

/** flowctl keeps a bare host, and none for the vendor's own. */
const hostOf = (type: TrackerType, site: string | undefined) =>
  site === findSite(type, {}, undefined) ? null : site?.replace(/^https:\/\//, '');
