import { appendBlock } from '../../base/edits';
import { Refusal } from '../../base/errors';
import { nextTaskNumber } from '../../dialects/flow/allocation';
import { planNewTask } from '../../dialects/flow/task-plans';
import type { Session } from '../../session/session';
import { requireSpec } from '../../specs/lookup';
import type { Project } from '../../specs/project';
import { taskNumberLock } from '../../store/flowctl-locks';
import { writeEdits } from '../../store/write';
import { loadFile } from '../../workspace/loose-files';
import { requireChecklist, type Checkbox } from './checklists';

export async function planImport(
  session: Session,
  project: Project,
  input: { readonly name: string; readonly spec: string },
  now: string,
) {
  const checklist = await requireChecklist(session, input.name);
  const { name, title, file, steps, acceptance, forUser, importedAs } = checklist;
  if (importedAs)
    throw new Refusal(
      'checklist-imported',
      `${name} is ${importedAs} already.`,
      'Work on that task.',
    );
  const spec = requireSpec(project, input.spec);
  const boxes = (all: readonly Checkbox[]) =>
    all.map(({ text, done }) => `- [${done ? 'x' : ' '}] ${text}`).join('\n');
  const notes = file.sections.find((section) => /^(?:notes|备注)/.test(section.name));
  const description = [
    notes && file.text.slice(notes.start, notes.end),
    loadFile(project.root, `${checklist.folder}/context.md`)?.text.replace(/^# .*/, ''),
    forUser.length > 0 ? `For a person:\n\n${forUser.map((text) => `- ${text}`).join('\n')}` : '',
  ].flatMap((part) => part?.trim() || []);
  const number = await nextTaskNumber(session.layout, session.git, spec.id);
  const draft = {
    title,
    description: description.join('\n\n'),
    acceptance: boxes([...steps, ...acceptance]),
  };
  const { id, writes } = planNewTask(spec, number, draft, now);
  const mark = appendBlock(file.text, `<!-- specrill: imported as ${id} -->\n`);
  return {
    writes: [...writes, writeEdits(file, [mark])],
    locks: [taskNumberLock(spec.id)],
    result: { id, message: `Imported ${name} as ${id}.` },
  };
}
