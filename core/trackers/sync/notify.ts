import { messageOf } from '../../base/errors';
import { configOf, loadConfig } from '../../config/flow-config';
import type { Session } from '../../session/session';
import { isActive } from '../settings';
import type { TrackerEvent } from './event';

/** Tells the tracker, if there is one. It never throws, and returns what there is to say. */
export async function notifyTracker(
  session: Session,
  event: TrackerEvent,
): Promise<string | undefined> {
  const config = loadConfig(session.layout);
  if (session.dryRun || !isActive(config)) return undefined;
  const { perEvent, specWins } = configOf(config).tracker;
  const mode = perEvent?.[event.name];
  try {
    const said = await (await import('./lifecycle')).syncOnEvent(session, event, mode, specWins);
    return said && `Tracker: ${said}`;
  } catch (error) {
    return `Tracker: not synced. ${messageOf(error)}`;
  }
}

/** The same, after an operation whose message it adds to. */
export async function withEvent<Result extends { message?: string }>(
  session: Session,
  event: Omit<TrackerEvent, 'text'> & { text?: string },
  result: Result,
): Promise<Result> {
  const said = await notifyTracker(session, {
    text: result.message?.split('\n')[0] ?? '',
    ...event,
  });
  return said ? { ...result, message: `${result.message ?? ''}\n${said}` } : result;
}

/** The same, in a loop's log. */
export async function notifyTrackerInLoop(
  { session, say }: { session: Session; say: (text: string) => void },
  event: TrackerEvent,
): Promise<void> {
  const said = await notifyTracker(session, event);
  if (said) say(said);
}
