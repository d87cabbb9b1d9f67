import { findEvidenceRoot } from '../dialects/flow/evidence/folder';
import type { Project } from '../specs/project';
import { loadFile, loadFolder, subfoldersOf } from '../workspace/loose-files';
import type { SourceFile } from '../workspace/source-file';

/** flow-next's copy of each round of a review or QA, which it keeps while `evidence.persist` is on. */
export function loadCommittedReceiptFiles(project: Project): SourceFile[] {
  const { root } = project;
  const folder = findEvidenceRoot(project);
  return (folder ? subfoldersOf(root, folder) : []).flatMap((spec) => [
    ...loadFolder(root, `${spec}/reviews`, /\.json$/),
    ...subfoldersOf(root, `${spec}/qa`).flatMap(
      (round) => loadFile(root, `${round}/receipt.json`) ?? [],
    ),
  ]);
}
