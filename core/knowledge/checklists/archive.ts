import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../../base/errors';
import { counted, listed, quote } from '../../base/prose';
import { withValueAt } from '../../formats/json-edits';
import { makeFolder, staysInside } from '../../host/files';
import { change } from '../../session/change';
import type { Session } from '../../session/session';
import { writeText, type Write } from '../../store/write';
import { loadFile } from '../../workspace/loose-files';
import { openOf, requireChecklist, type Checklist } from './checklists';

export async function archiveChecklist(session: Session, name: string, force: boolean) {
  const { writes, ...result } = await change(session, async ({ root }, now) => {
    const checklist = await requireChecklist(session, name);
    if (!force && !checklist.importedAs) requireFinished(checklist);
    const from = checklist.folder;
    const to = `${checklist.home}/completed/${now.slice(0, 10).replaceAll('-', '')}-${checklist.name}`;
    if (loadFile(root, to) ?? !staysInside(root, path.join(root, to)))
      throw new Refusal(
        'checklist-archived',
        `${to} is taken, or is not in the project.`,
        'Move it away first.',
      );
    const planned = withoutEntry(root, checklist);
    return {
      writes: planned,
      result: { writes: planned, from, to, message: `Moved ${checklist.name} to ${to}.` },
    };
  });
  // One rename, since the folder may hold any kind of file. Until then "resume" still finds it.
  if (session.dryRun) return result;
  const to = path.join(session.layout.root, result.to);
  try {
    makeFolder(path.dirname(to));
    fs.renameSync(path.join(session.layout.root, result.from), to);
  } catch (error) {
    const undone = writes.map((write) => ({ ...write, before: write.after, after: write.before }));
    await change(session, () => ({ writes: undone, result: {} }));
    throw error;
  }
  return result;
}

function requireFinished({ name, steps, acceptance }: Checklist): void {
  const open = openOf(steps);
  const isReal = acceptance.some(
    ({ text }) => !/^[<(（].*[>)）]$|^(?:TBD|TODO|待[补填定])/i.test(text),
  );
  if (open.length > 0 || !isReal)
    throw new Refusal(
      'checklist-unfinished',
      open.length > 0
        ? `${name} has ${counted(open.length, 'open step')}: ${listed(open.map(quote), 3)}.`
        : `The acceptance.md of ${name} lists nothing to verify.`,
      'Finish it, or give --force.',
    );
}

function withoutEntry(root: string, { home, entry }: Checklist): Write[] {
  const file = loadFile(root, `${home}/todo.json`);
  if (!file || entry === undefined) return [];
  const text = withValueAt(file.text, [entry], undefined);
  const write = writeText(file.path, file, text);
  return [text.trim() === '[]' ? { ...write, after: null } : write];
}
