import { Refusal } from '../../base/errors';
import { findActivity, isSet, setControl } from '../../loop-state/lease';
import { efficiencyOf, loadPilotRows, pilotLock, planRow } from '../../loop-state/pilot-log';
import { strikesOf } from '../../loop-state/strikes';
import { change } from '../../session/change';
import { requirePerson, requireTrust } from '../../session/guards';
import { openSession, readProject, type Caller } from '../../session/session';
import { findSpec } from '../../specs/resolve';
import { withFolderLock } from '../../store/folder-lock';
import type { Input } from '../contracts';

export function append(
  { id, action, stage, costTokens }: Input<'pilot-log.append'>,
  caller: Caller,
) {
  const session = openSession(caller);
  requireTrust(session);
  const write = () =>
    change(session, ({ root }, timestamp) => {
      const { row, writes } = planRow(root, {
        id,
        action,
        stage: stage === '-' ? null : (stage ?? null),
        costTokens: costTokens ?? null,
        timestamp,
      });
      return { writes, result: { ...row, message: `Logged tick ${row.tick} of ${id}.` } };
    });
  return session.dryRun
    ? write()
    : withFolderLock(session.layout.root, pilotLock(session.layout.root, id), write);
}

export function summary(_input: Input<'pilot-log.summary'>, caller: Caller) {
  const rows = loadPilotRows(openSession(caller).layout.root);
  return { rows, count: rows.length, efficiency: efficiencyOf(rows) };
}

export function listStrikes(_input: Input<'strikes.list'>, caller: Caller) {
  const strikes = strikesOf(openSession(caller).layout).read();
  return { strikes: Object.fromEntries(strikes), count: strikes.size };
}

export async function clearStrikes({ spec }: Input<'strikes.clear'>, caller: Caller) {
  requirePerson(caller);
  const session = openSession(caller);
  requireTrust(session);
  const id = findSpec(await readProject(session), spec)?.id ?? spec;
  const strikes = strikesOf(session.layout);
  const cleared = strikes.read().has(id);
  if (!session.dryRun) await strikes.update(id, () => undefined);
  return {
    id,
    cleared,
    message: cleared ? `Cleared the strikes of ${id}.` : `${id} has no strikes.`,
  };
}

/** A loop obeys before each agent and between ticks, so that no step is left half done. */
export function control({ action }: Input<'loop.control'>, caller: Caller) {
  const session = openSession(caller);
  requireTrust(session);
  const { layout } = session;
  const activity = findActivity(layout);
  if (!activity)
    throw new Refusal(
      'loop-idle',
      'No loop is running in this work tree.',
      'Start one with "specrill pilot --loop".',
    );
  if (action === 'stop') setControl(layout, 'STOP', true);
  else setControl(layout, 'PAUSE', action === 'pause');
  const said = {
    pause: 'will pause after the current step',
    resume: 'will continue',
    stop: 'will stop after the current step',
  };
  return {
    loop: activity.loop,
    paused: isSet(layout, 'PAUSE'),
    message: `The ${activity.loop} loop ${said[action]}.`,
  };
}
