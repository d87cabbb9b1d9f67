import { setImmediate as breathe } from 'node:timers/promises';
import { withEarlierFiles } from '../../dialects/flow/earlier-files';
import { loadHistory, type HistoryScope } from '../../dialects/history';
import type { Git } from '../../host/git';
import { knowledgeOf } from '../../knowledge/knowledge';
import { NO_HISTORY, type History } from '../../specs/freeze/history';
import type { Project, Spec } from '../../specs/project';
import type { CitationIndex } from '../../trace/citations/cited';
import { citingFilesIn } from '../../trace/citations/source-citations';
import { loadFailures } from '../../trace/proof/failures';
import { checkSharedFiles, checkSpec, findNotChecked, type NotChecked } from './check';
import { checkSavedSource } from './check-source';
import { FindingsCache, specsNamedBy } from './findings-cache';
import { report, type AppliedFix, type ReportedFinding } from './reported-finding';

export interface CheckResult {
  readonly root: string;
  readonly findings: readonly ReportedFinding[];
  readonly notChecked: readonly NotChecked[];
  /** With `would_write`, the fixes that a dry run would apply. */
  readonly fixed: readonly AppliedFix[];
  readonly would_write?: readonly string[];
  readonly checked: { readonly specs: number; readonly tasks: number; readonly topics: number };
}

/** The findings in the saved files, from the cache where they have not changed. */
export async function checkSaved(
  project: Project,
  git: Git | undefined,
  scope: HistoryScope,
  citations: Promise<CitationIndex>,
): Promise<Omit<CheckResult, 'fixed'>> {
  const cache = new FindingsCache(project);
  const [loaded, closed, index, failuresOf] = await Promise.all([
    loadHistory(project, git, scope),
    checkClosedSpecs(project, cache),
    citations,
    loadFailures(project, git),
  ]);
  const citingFiles = citingFilesIn(index);
  // The cache knows nothing of the citations in source, nor of test results.
  const isEnough = (id: string, found: readonly ReportedFinding[]) => {
    const spec = project.spec(id);
    if (!spec) return true;
    const isCited = () => citingFiles(spec).length > 0;
    const usesSource = found.some(mayRenumber)
      ? isCited()
      : !spec.supports('records') && isCited() && dependsOnVersions(spec, loaded);
    return !usesSource && failuresOf(spec).length === 0;
  };
  const ids = [...project.catalog.tasksBySpec.keys()];
  const kept = new Map(
    ids.map((id) => [
      id,
      (loaded.specs.has(id) ? undefined : closed.get(id)) ?? cache.find(id, loaded),
    ]),
  );
  const toCheck = [...loaded.specs.keys()].filter((id) => {
    const found = kept.get(id);
    return !found || !isEnough(id, found);
  });
  const sourced = { ...loaded, citingFiles, failuresOf };
  const history = await withEarlierFiles(project, git, sourced, toCheck);
  const withoutSource = { ...history, citingFiles: undefined, failuresOf: undefined };
  const findings = ids.flatMap((id) => {
    const found = kept.get(id) ?? cache.learn(id, withoutSource);
    return isEnough(id, found) ? found : checkSpec(project, id, history).map(report);
  });
  const inSource = await checkSavedSource(project, index);
  await cache.save();
  return {
    root: project.root,
    findings: [...checkSharedFiles(project).map(report), ...findings, ...inSource.map(report)],
    notChecked: findNotChecked(project, history),
    checked: {
      specs: project.specs.length,
      tasks: project.specs.reduce((sum, spec) => sum + cache.countTasks(spec), 0),
      topics: knowledgeOf(project).topics.size,
    },
  };
}

/** Its own earlier versions, or those of a spec whose names it cites. */
const dependsOnVersions = (spec: Spec, { versions }: History) =>
  versions !== undefined && [spec.id, ...specsNamedBy(spec)].some((id) => versions.has(id));

/** Its advice and its fix depend on the citations in source. */
const mayRenumber = ({ rule }: ReportedFinding) =>
  /^rid-(?:gap|duplicate|renumbered|reused)$/.test(rule);

/** Most closed specs need no history, so they are checked while git is at work. */
async function checkClosedSpecs(project: Project, cache: FindingsCache) {
  const findings = new Map<string, readonly ReportedFinding[]>();
  for (const [index, id] of [...project.catalog.tasksBySpec.keys()].entries()) {
    if (index % 8 === 0) await breathe();
    const spec = project.entry(id);
    // Without a sidecar, it takes reading the tasks to know.
    if (!spec?.supports('records') || !spec.done) continue;
    findings.set(id, cache.find(id, NO_HISTORY) ?? cache.learn(id, NO_HISTORY));
    // New memory is slow to get. Other specs look at its sidecar, and at nothing else.
    for (const file of spec.files) if (file !== spec.sidecar) file.release();
  }
  return findings;
}
