import { compareText, unique } from '../../base/collections';
import { isRefusal } from '../../base/errors';
import { findEvidenceFolder } from '../../dialects/flow/evidence/folder';
import { testReportsIn } from '../../dialects/flow/evidence/task-evidence';
import type { Git } from '../../host/git';
import type { Project, Spec } from '../../specs/project';
import { binderFor } from './binding/bind';
import { criterionResults } from './bound-results';
import type { Code } from './code';
import type { ProofFacts } from './proof';
import { readReport } from './reports/read-report';
import { loadBases } from './reports/report-basis';
import { OUTDATED, type Result } from './results';

/** What the reports in `.flow/evidence/<spec>/tests/<task>/` show. Each is of the code that it was committed with. */
export async function loadCommittedResults(
  project: Project,
  git: Git | undefined,
  specs: readonly Spec[],
  loading: () => Promise<Code>,
): Promise<Pick<ProofFacts, 'committed' | 'problems'>> {
  const committed = new Map<string, Result[]>();
  const problems = new Map<string, string[]>();
  const reports = specs.flatMap((spec) => {
    const folder = findEvidenceFolder(spec);
    return spec.tasks.flatMap((task) =>
      (folder ? testReportsIn(folder, task) : []).map((file) => ({ spec, task, file })),
    );
  });
  if (reports.length === 0) return { committed, problems };

  const code = await loading();
  const bind = binderFor(project, code);
  const filesOf = await code.loadFiles(unique(reports.map(({ spec }) => spec)));
  const read = [];
  for (const { spec, task, file } of reports) {
    const tests = await readReport(project.root, file).catch((error: unknown) => {
      if (!isRefusal(error, 'report-invalid')) throw error;
      problems.set(spec.id, [...(problems.get(spec.id) ?? []), error.reason]);
      return [];
    });
    const criteria = (criterionResults(bind(tests, spec)).get(spec) ?? []).map((entry) => ({
      ...entry,
      files: unique([...entry.files, ...filesOf(spec, entry.id)]),
    }));
    const files = unique(criteria.flatMap((entry) => entry.files));
    if (criteria.length > 0) read.push({ task, report: file, files, criteria });
  }

  const basisOf = await loadBases(project, git, read);
  for (const each of read) {
    const { task, report, files, criteria } = each;
    const { at, hasChanged, textOf } = basisOf(each);
    const digestOf = (file: string) =>
      hasChanged(file) ? OUTDATED : project.snapshot.otherFiles.digest(file);
    const result: Result = {
      at,
      source: 'evidence',
      command: report,
      task: task.id,
      tree: { dirty: {} },
      digests: Object.fromEntries(files.map((file) => [file, digestOf(file)])),
      criteria: criteria.map((entry) => ({ ...entry, text: textOf(entry.id) ?? entry.text })),
    };
    committed.set(task.spec.id, [...(committed.get(task.spec.id) ?? []), result]);
  }
  for (const results of committed.values()) results.sort((a, b) => compareText(a.at, b.at));
  return { committed, problems };
}
