import path from 'node:path';
import { isRecord } from '../../../base/collections';
import { readObjectFile } from '../../../config/flow-config';
import { listFolder } from '../../../host/files';
import type { RecordedEvidence, Task } from '../../../specs/project';
import { fieldsOf, writeRecord, type Fields } from '../../../store/record-write';
import { wholeText, type Write } from '../../../store/write';
import { subfoldersOf } from '../../../workspace/loose-files';
import type { SourceFile } from '../../../workspace/source-file';
import { readStateFile } from '../sidecars';
import { stateInForce } from '../state/tie';
import { findEvidenceFolder, requirePersistedFolder } from './folder';

/** This clone's record, else the committed one. */
export function readEvidence(task: Task): RecordedEvidence {
  // flowctl's reset leaves the committed record behind.
  const written =
    readStateFile(stateInForce(task)).raw?.evidence ??
    (task.progress.status === 'done' && readObjectFile(findCommittedRecord(task)).raw?.evidence);
  const { commits, tests, base_commit: base } = isRecord(written) ? written : {};
  const texts = (value: unknown) => [value].flat().filter((entry) => typeof entry === 'string');
  return {
    commits: texts(commits),
    tests: texts(tests),
    base: typeof base === 'string' ? base : undefined,
  };
}

const recordPath = (folder: string, { id }: Task) => `${folder}/tasks/${id}.json`;

export function findCommittedRecord(task: Task): SourceFile | undefined {
  const folder = findEvidenceFolder(task.spec);
  const { otherFiles } = task.spec.project.snapshot;
  return folder && otherFiles.exists(folder)
    ? otherFiles.file(recordPath(folder, task))
    : undefined;
}

/** What `done` commits of a task. Nothing while `evidence.persist` is off. */
export function persistedFilesOf(task: Task): { record: string; reports: string[] } | undefined {
  const folder = requirePersistedFolder(task.spec);
  return folder === undefined
    ? undefined
    : { record: recordPath(folder, task), reports: testReportsIn(folder, task) };
}

/** The JUnit files that the worker has left for the task, from the root. */
export function testReportsIn(folder: string, { spec: { project }, id }: Task): string[] {
  const below = (parent: string): string[] => [
    ...listFolder(path.resolve(project.root, parent))
      .filter((entry) => entry.isFile() && /\.xml$/i.test(entry.name))
      .map(({ name }) => `${parent}/${name}`),
    ...subfoldersOf(project.root, parent).flatMap(below),
  ];
  const own = `${folder}/tests/${id}`;
  return project.snapshot.otherFiles.isInside(own) ? below(own).sort() : [];
}

export function planCommittedRecord(task: Task, evidence: Fields): Write[] {
  const folder = requirePersistedFolder(task.spec);
  if (folder === undefined) return [];
  const before = findCommittedRecord(task);
  return [
    writeRecord(recordPath(folder, task), before, {
      ...fieldsOf(before, readObjectFile),
      evidence,
      test_reports: testReportsIn(folder, task).map((file) => path.posix.relative(folder, file)),
    }),
  ];
}

/** A file at that path that is no such record is someone else's, and stays. */
export function planRecordRemoval(task: Task): Write[] {
  const file = findCommittedRecord(task);
  return file && readObjectFile(file).raw?.evidence
    ? [{ path: file.path, before: wholeText(file), after: null }]
    : [];
}
