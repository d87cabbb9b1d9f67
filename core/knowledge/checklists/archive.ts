import path from 'node:path';
import { Refusal } from '../../base/errors';
import { counted, listed, quote } from '../../base/prose';
import { withValueAt } from '../../formats/json-edits';
import { staysInside } from '../../host/files';
import { change } from '../../session/change';
import type { Session } from '../../session/session';
import { writeText, type Write } from '../../store/write';
import { loadFile } from '../../workspace/loose-files';
import { requireChecklist, uncheckedOf, type Checklist } from './checklists';

export function archiveChecklist(session: Session, name: string, force: boolean) {
  return change(session, async ({ root }, now) => {
    const checklist = await requireChecklist(session, name);
    if (!force && !checklist.importedAs) requireFinished(checklist);
    const from = checklist.folder;
    const to = `${checklist.home}/completed/${now.slice(0, 10).replaceAll('-', '')}-${checklist.name}`;
    if (loadFile(root, to) ?? !staysInside(root, path.join(root, to)))
      throw new Refusal(
        'checklist-archived',
        `${to} already exists, or is outside the project.`,
        'Move or delete it first.',
      );

    return {
      writes: withoutEntry(root, checklist),
      move: { from, to },
      result: { from, to, message: `Moved ${checklist.name} to ${to}.` },
    };
  });
}

function requireFinished({ name, steps, acceptance }: Checklist): void {
  const open = uncheckedOf(steps);
  const hasAcceptance = acceptance.some(
    ({ text }) => !/^[<(（].*[>)）]$|^(?:TBD|TODO|待[补填定])/i.test(text),
  );
  if (open.length > 0 || !hasAcceptance)
    throw new Refusal(
      'checklist-unfinished',
      open.length > 0
        ? `${name} has ${counted(open.length, 'open step')}: ${listed(open.map(quote), 3)}.`
        : `The acceptance.md of ${name} lists nothing to verify.`,
      'Finish it, or pass --force.',
    );
}

function withoutEntry(root: string, { home, entry }: Checklist): Write[] {
  const file = loadFile(root, `${home}/todo.json`);
  if (!file || entry === undefined) return [];
  const text = withValueAt(file.text, [entry], undefined);
  const write = writeText(file.path, file, text);
  return [text.trim() === '[]' ? { ...write, after: null } : write];
}
