import { archiveChecklist } from '../../knowledge/checklists/archive';
import { planImport } from '../../knowledge/checklists/import';
import { change } from '../../session/change';
import { openSession, type Caller } from '../../session/session';
import type { Input } from '../contracts';

export function importAsTask(input: Input<'checklist.import'>, caller: Caller) {
  const session = openSession(caller);
  return change(session, (project, now) => planImport(session, project, input, now));
}

export const archive = ({ name, force = false }: Input<'checklist.archive'>, caller: Caller) =>
  archiveChecklist(openSession(caller), name, force);
