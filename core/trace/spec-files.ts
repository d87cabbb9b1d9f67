import { isOwnRecord } from '../evidence/changed-since';
import { openProject } from '../dialects/open';
import type { Project, Spec } from '../specs/project';
import { Snapshot } from '../workspace/snapshot';
import { SourceFile } from '../workspace/source-file';
import { SPEC_FOLDERS } from '../workspace/spec-folders';
import { folderSpecsOf } from './citations/spec-names';

/** It is one of our records, or lies in a spec's folder, so it is not source. */
export const isSpecMaterial = (project: Project, file: string): boolean =>
  isOwnRecord(project, file) || isInSpecFolder(project, file);

export const isInSpecFolder = (project: Project, file: string): boolean =>
  project
    .derive(foldersInUse)
    .some(
      ({ path, within }) =>
        file.startsWith(`${path}/`) &&
        within.test(file.split('/', path.split('/').length + 1).join('/')),
    );

const foldersInUse = (project: Project) =>
  SPEC_FOLDERS.filter(({ path }) =>
    folderSpecsOf(project).some(({ files }) => files[0]?.path.startsWith(`${path}/`)),
  );

/** The spec as it would be if one of its files had this text. */
export function specWith(spec: Spec, path: string, text: string): Spec | undefined {
  const files = new Map(spec.files.map((file) => [file.path, file]));
  files.set(path, SourceFile.of(path, text));
  const project = openProject(new Snapshot(spec.project.snapshot.layout, files));
  return project.entry(project.catalog.specIdOf(path) ?? spec.id);
}
