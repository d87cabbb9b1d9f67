import { once } from '../../base/memo';
import type { Git } from '../../host/git';
import type { Project, Spec } from '../../specs/project';
import { isCode } from './binding/test-files';
import { loadCode, type Code } from './code';
import { loadCommittedResults } from './committed-reports';
import { findChange, laterKey, type ProofFacts } from './proof';
import { resultsOf } from './results';
import { loadChanged } from './tree';

export async function readProofFacts(
  project: Project,
  git: Git | undefined,
  specs: readonly Spec[],
): Promise<ProofFacts> {
  const code = once(() => loadCode(project, git));
  const [committed, later] = await Promise.all([
    loadCommittedResults(project, git, specs, code),
    git ? loadLater(project, git, specs, code) : new Map<string, string[]>(),
  ]);
  return { ...committed, later };
}

/** A task may commit more after its tests have run, and a new file may cite the criterion. */
async function loadLater(
  project: Project,
  git: Git,
  specs: readonly Spec[],
  loading: () => Promise<Code>,
): Promise<Map<string, string[]>> {
  const later = new Map<string, string[]>();
  const current = specs.flatMap((spec) =>
    resultsOf(spec).flatMap((result) => {
      const entries = result.criteria.filter(
        (entry) => entry.tests.length > 0 && !findChange(spec, result, entry),
      );
      return entries.length > 0 ? [{ spec, result, entries }] : [];
    }),
  );
  if (current.length === 0) return later;
  const code = await loading();
  const filesOf = await code.loadFiles(current.map(({ spec }) => spec));
  const untracked = new Set(code.untracked);
  const byRun = new Map<string, (file: string) => boolean>();
  for (const { spec, result, entries } of current) {
    for (const { id, files } of entries) {
      const recorded = new Set(files);
      const joined = filesOf(spec, id).filter(
        (file) => !recorded.has(file) && (!untracked.has(file) || isCode(file)),
      );
      if (joined.length === 0) continue;
      const hasChanged =
        byRun.get(result.at) ?? (await loadChanged(project, git, result.tree, code.untracked));
      byRun.set(result.at, hasChanged);
      later.set(laterKey(spec, id, result), joined.filter(hasChanged));
    }
  }
  return later;
}
