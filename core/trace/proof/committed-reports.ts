import path from 'node:path';
import { compareText, unique } from '../../base/collections';
import { isRefusal } from '../../base/errors';
import { findEvidenceFolder } from '../../dialects/flow/evidence/folder';
import { testReportsIn } from '../../dialects/flow/evidence/task-evidence';
import { findStats } from '../../host/files';
import type { Git } from '../../host/git';
import { criteriaOf } from '../../specs/criteria/criteria';
import type { Project, Spec, Task } from '../../specs/project';
import { SourceFile } from '../../workspace/source-file';
import { binderFor } from './binding/bind';
import { criterionResults } from './bound-results';
import type { Code } from './code';
import type { ProofFacts } from './proof';
import { readReport } from './reports/read-report';
import { OUTDATED, type Result } from './results';
import { loadChanged } from './tree';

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
  const [filesOf, basisOf] = await Promise.all([
    code.loadFiles(unique(reports.map(({ spec }) => spec))),
    loadBases(project, git, code, reports),
  ]);
  for (const { spec, task, file } of reports) {
    const tests = await readReport(project.root, file).catch((error: unknown) => {
      if (!isRefusal(error, 'report-invalid')) throw error;
      problems.set(spec.id, [...(problems.get(spec.id) ?? []), error.reason]);
      return [];
    });
    const found = criterionResults(bind(tests, spec)).get(spec);
    if (!found) continue;
    const { at, hasChanged, textOf } = await basisOf(task, file);
    const criteria = found.map((entry) => ({
      ...entry,
      text: textOf(entry.id) ?? entry.text,
      files: unique([...entry.files, ...filesOf(spec, entry.id)]),
    }));
    const digests = unique(criteria.flatMap(({ files }) => files)).map((each): [string, string] => [
      each,
      hasChanged(each) ? OUTDATED : project.snapshot.otherFiles.digest(each),
    ]);
    const result: Result = {
      ...{ at, source: 'evidence', command: file, task: task.id, tree: { dirty: {} } },
      ...{ digests: Object.fromEntries(digests), criteria },
    };
    const all = [...(committed.get(spec.id) ?? []), result];
    committed.set(
      spec.id,
      all.sort((a, b) => compareText(a.at, b.at)),
    );
  }
  return { committed, problems };
}

interface Basis {
  readonly at: string;
  readonly hasChanged: (file: string) => boolean;
  /** The criterion's words at that time. Nothing if they are not known to differ from today's. */
  readonly textOf: (id: string) => string | undefined;
}

async function loadBases(
  project: Project,
  git: Git | undefined,
  code: Code,
  reports: readonly { spec: Spec; file: string }[],
) {
  const folders = unique(reports.map(({ spec }) => `${findEvidenceFolder(spec) ?? '.'}/tests`));
  const commits = git ? await loadReportCommits(git, folders) : undefined;
  const timeOf = (file: string) => findStats(path.resolve(project.root, file))?.mtimeMs;
  const byCommit = new Map<string, (file: string) => boolean>();

  return async ({ spec, doneRecord }: Task, report: string): Promise<Basis> => {
    const recorded = doneRecord === 'unreadable' ? undefined : doneRecord?.criteria;
    const commit = commits?.get(report);
    if (!git || !commit) {
      const written = timeOf(report) ?? 0;
      return {
        at: new Date(written).toISOString(),
        hasChanged: (file) => (timeOf(file) ?? 0) > written,
        textOf: (id) => recorded?.[id],
      };
    }
    const { id: head, at, isCut } = commit;
    const hasChanged =
      byCommit.get(head) ?? (await loadChanged(project, git, { head, dirty: {} }, code.untracked));
    byCommit.set(head, hasChanged);
    const then = await loadCriteriaAt(git, head, spec);
    return {
      at,
      // Where a shallow clone ends, git shows every file as added, so the report's age is not known.
      hasChanged: isCut ? () => true : hasChanged,
      textOf: (id) => (then ? (then.byId.get(id)?.text ?? '') : recorded?.[id]),
    };
  };
}

/** By report, the commit that last wrote it. One with uncommitted changes has none. */
async function loadReportCommits(git: Git, folders: readonly string[]) {
  const paths = ['--', ...folders.map((folder) => `:(literal)${folder}`)];
  const names = ['--name-only', '--relative', '-z'];
  const [log, dirty, shallow] = await Promise.all([
    git.run(['log', '--root', '--format=%x01%H %ct %P', '--no-renames', ...names, ...paths]),
    git.run(['diff', ...names, '--no-renames', 'HEAD', ...paths]),
    git.text(['rev-parse', '--is-shallow-repository']),
  ]);
  const commits = new Map<string, { id: string; at: string; isCut: boolean }>();
  for (const record of log.stdout.toString().split('\x01').slice(1).reverse()) {
    const [header = '', ...files] = record.split(/\0\n?/).filter(Boolean);
    const [id = '', seconds, parent] = header.trim().split(' ');
    const at = new Date(Number(seconds) * 1000).toISOString();
    for (const file of files)
      commits.set(file, { id, at, isCut: !parent && shallow.trim() === 'true' });
  }
  for (const file of dirty.stdout.toString().split('\0')) commits.delete(file);
  return commits;
}

async function loadCriteriaAt(git: Git, commit: string, { body }: Spec) {
  const shown = body && (await git.run(['cat-file', 'blob', `${commit}:./${body.path}`]));
  return shown?.code === 0
    ? criteriaOf(SourceFile.of('spec.md', shown.stdout.toString()))
    : undefined;
}
