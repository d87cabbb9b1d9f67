import { findEvidenceFolder, findEvidenceRoot } from '../../dialects/flow/evidence/folder';
import { ifGitFails, type Git } from '../../host/git';
import type { Project, Spec } from '../../specs/project';
import { NO_PROOF_FACTS, type ProofFacts } from './proof';
import { hasResults, resultsOf } from './results';

/** What `proofOf` needs for these specs. It costs nothing unless one has a result or a committed report. */
export async function loadProofFacts(
  project: Project,
  git: Git | undefined,
  specs: readonly Spec[],
): Promise<ProofFacts> {
  const tested = specs.filter((spec) => resultsOf(spec).length > 0 || hasCommittedReports(spec));
  if (tested.length === 0) return NO_PROOF_FACTS;
  const { readProofFacts } = await import('./facts');
  return readProofFacts(project, git, tested).catch(ifGitFails(NO_PROOF_FACTS));
}

/** Whether an edit to the source could change some criterion's proof. */
export const mayGoStale = (project: Project): boolean =>
  hasResults(project) || project.specs.some(hasCommittedReports);

export function hasCommittedReports(spec: Spec): boolean {
  const { project } = spec;
  const folder =
    spec.supports('records') && project.derive(hasEvidence) ? findEvidenceFolder(spec) : undefined;
  return folder !== undefined && project.snapshot.otherFiles.exists(`${folder}/tests`);
}

function hasEvidence(project: Project): boolean {
  const root = findEvidenceRoot(project);
  return root !== undefined && project.snapshot.otherFiles.exists(root);
}
