import { openSession, type Caller } from '../../session/session';
import { discoverTrackers, setUpTracker } from '../../trackers/setup';
import type { Input } from '../contracts';

export const discover = (_input: Input<'tracker.discover'>, caller: Caller) =>
  discoverTrackers(openSession(caller));

export const setup = (input: Input<'tracker.setup'>, caller: Caller) =>
  setUpTracker(openSession(caller), input);
