import { change, type Plan } from '../../session/change';
import { openSession, type Caller, type Session } from '../../session/session';
import { requireSpec } from '../../specs/lookup';
import type { Spec } from '../../specs/project';
import { reviewLock } from '../../store/flowctl-locks';

/** Any write to a sidecar could undo flowctl's write of its review fields, so it takes that lock. */
export function changeSpec<Result extends object>(
  caller: Caller,
  typed: string,
  plan: (spec: Spec, now: string, session: Session) => Plan<Result> | Promise<Plan<Result>>,
) {
  const session = openSession(caller);
  return change(session, async (project, now) => {
    const spec = requireSpec(project, typed);
    const { writes, move, locks = [], result } = await plan(spec, now, session);
    return {
      writes,
      move,
      locks: writes.length > 0 ? [reviewLock(spec.id), ...locks] : [],
      result: { id: spec.id, ...result },
    };
  });
}
