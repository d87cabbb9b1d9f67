import { Refusal } from '../../base/errors';
import { requireLine } from '../../base/prose';
import { loadConfig } from '../../config/flow-config';
import { linkFields } from '../../dialects/flow/tracker-link';
import type { Session } from '../../session/session';
import { findTrackerSettings } from '../settings';

/** With `tracker.specIds` set to `tracker`, the issue comes first. If it cannot, the spec gets an `fn` number. */
export async function trackerKeyOf(
  session: Session,
  { trackerIdentifier, title }: { readonly trackerIdentifier?: string; readonly title: string },
): Promise<{ tracker?: { identifier: string }; note?: string }> {
  if (trackerIdentifier) return { tracker: { identifier: trackerIdentifier } };
  if (session.dryRun || findTrackerSettings(loadConfig(session.layout))?.specIds !== 'tracker')
    return {};
  const named = requireLine('title', title);
  try {
    const { connectWithDeadline } = await import('./lifecycle');
    const { reserveIssue } = await import('./import-issue');
    return { tracker: linkFields(await reserveIssue(await connectWithDeadline(session), named)) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return {
      note: `\nTracker: could not create an issue, so the spec has a local id. ${error.message}`,
    };
  }
}
