import { findEvidenceFolder } from '../../dialects/flow/evidence/folder';
import { testReportsIn } from '../../dialects/flow/evidence/task-evidence';
import type { Git } from '../../host/git';
import type { Failure } from '../../specs/freeze/history';
import type { Project, Spec } from '../../specs/project';
import { hasCommittedReports, loadProofFacts } from './load-facts';
import { proofOf, type ProofTest } from './proof';
import { resultsOf, type Result } from './results';

/** Gives a spec's failing criteria, on any later snapshot too. Git is asked only if a test has failed. */
export async function loadFailures(
  project: Project,
  git: Git | undefined,
): Promise<(spec: Spec) => Failure[]> {
  const suspects = project.specs.filter(mayFail);
  const facts = await loadProofFacts(project, git, suspects);
  const ids = new Set(suspects.map(({ id }) => id));
  return (spec) => {
    if (!ids.has(spec.id)) return [];
    const failed = failedIn([...resultsOf(spec), ...(facts.committed.get(spec.id) ?? [])]);
    return [...failed].flatMap((id) => {
      const criterion = spec.criteria.byId.get(id);
      if (!criterion) return [];
      const { proof, reason, tests } = proofOf(spec, criterion, facts);
      return proof === 'failing' ? [{ criterion, reason, place: placeOf(spec, tests) }] : [];
    });
  };
}

/**
 * Whether one of its criteria could be failing. Most specs need no facts to tell that none is. A
 * closed spec's committed reports are left unread, or each check would read them all.
 */
export const mayFail = (spec: Spec): boolean =>
  failedIn(resultsOf(spec)).size > 0 ||
  (hasCommittedReports(spec) && !spec.done && hasCommittedFailure(spec));

const failedIn = (results: readonly Result[]) =>
  new Set(
    results
      .flatMap(({ criteria }) => criteria)
      .flatMap(({ id, tests }) => (tests.some(({ outcome }) => outcome === 'failed') ? id : [])),
  );

function hasCommittedFailure(spec: Spec): boolean {
  const folder = findEvidenceFolder(spec);
  const reports = folder ? spec.tasks.flatMap((task) => testReportsIn(folder, task)) : [];
  return reports.some((report) => {
    const file = spec.project.snapshot.otherFiles.file(report);
    return file?.problem !== undefined || /<(?:failure|error)\b/.test(file?.text ?? '');
  });
}

function placeOf({ project }: Spec, tests: readonly ProofTest[]): Failure['place'] {
  const test = tests.find(({ outcome, stale }) => outcome === 'failed' && !stale);
  const file = test?.file === undefined ? undefined : project.snapshot.otherFiles.file(test.file);
  return file?.isReadable ? { file, span: file.lines.span((test?.line ?? 1) - 1) } : undefined;
}
