import type { Spec } from '../../../specs/project';
import { wholeText, type FolderMove, type Write } from '../../../store/write';
import { findEvidenceFolder } from '../evidence/folder';
import { findCommittedRecord, testReportsIn } from '../evidence/task-evidence';

/** A spec's evidence follows it to a new id. */
export function findEvidenceMove(spec: Spec, id: string): FolderMove | undefined {
  const { project } = spec;
  const [from, to] = [findEvidenceFolder(spec), findEvidenceFolder({ project, id })];
  return from && to && from !== to && project.snapshot.otherFiles.exists(from)
    ? { from, to }
    : undefined;
}

/** The files in it that are named for a task. They are renamed where they are, before the folder moves. */
export function renameTaskEvidence(spec: Spec, id: string): (Write & { to: string })[] {
  const folder = findEvidenceMove(spec, id)?.from;
  if (!folder) return [];
  const { otherFiles } = spec.project.snapshot;
  return spec.tasks.flatMap((task) => {
    const renamed = (text: string) => text.replaceAll(task.id, id + task.id.slice(spec.id.length));
    const record = findCommittedRecord(task);
    const reports = testReportsIn(folder, task).map((file) => otherFiles.file(file));
    return [record, ...reports].flatMap((file) => {
      if (!file) return [];
      const before = wholeText(file);
      const after = file === record ? renamed(before) : before;
      return { path: file.path, before, after, to: renamed(file.path) };
    });
  });
}
