import { openSession, readProject, type Caller } from '../../session/session';
import { requireSpec } from '../../specs/lookup';
import { requireTrackerSettings } from '../../trackers/settings';
import { linkStatusOf } from '../../trackers/link-status';
import { linkSpec, syncSpecs } from '../../trackers/sync/sync-specs';
import type { Input } from '../contracts';

export const push = (input: Input<'tracker.push'>, caller: Caller) =>
  syncSpecs(openSession(caller), 'push', input);

export const pull = (input: Input<'tracker.pull'>, caller: Caller) =>
  syncSpecs(openSession(caller), 'pull', input);

export const sync = (input: Input<'tracker.sync'>, caller: Caller) =>
  syncSpecs(openSession(caller), 'reconcile', input);

export const link = ({ spec, issue }: Input<'tracker.link'>, caller: Caller) =>
  linkSpec(openSession(caller), spec, issue);

/** From local files alone. */
export async function status({ spec }: Input<'tracker.status'>, caller: Caller) {
  const project = await readProject(openSession(caller));
  const { type } = requireTrackerSettings(project.snapshot);
  const specs = spec === undefined ? project.specs : [requireSpec(project, spec)];
  return { type, links: specs.flatMap((each) => linkStatusOf(each, Date.now()) ?? []) };
}
