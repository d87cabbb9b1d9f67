import { Refusal } from '../../base/errors';
import { loadTicks, recordTick } from '../../loop-state/ticks';
import { findLastVerdict } from '../../loop-state/verdict-line';
import { requireTrust } from '../../session/guards';
import { openSession, type Caller } from '../../session/session';
import type { Input } from '../contracts';

export function record({ transcript }: Input<'verdict.record'>, caller: Caller) {
  const session = openSession(caller);
  requireTrust(session);
  const { layout, dryRun } = session;
  const verdict = findLastVerdict(transcript);
  if (!verdict)
    throw new Refusal(
      'verdict-missing',
      'The transcript has no verdict line.',
      'A verdict line starts with PILOT_VERDICT=, LAND_VERDICT= or RESOLVE_PR_VERDICT=.',
    );
  if (!dryRun) recordTick(layout, verdict, new Date());
  return { ...verdict, message: `Recorded ${verdict.loop} ${verdict.verdict}.` };
}

export function list(_input: Input<'verdict.list'>, caller: Caller) {
  const verdicts = loadTicks(openSession(caller).layout);
  return { verdicts, count: verdicts.length };
}
