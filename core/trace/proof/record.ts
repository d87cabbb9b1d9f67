import path from 'node:path';
import { unique } from '../../base/collections';
import { once } from '../../base/memo';
import { isInside } from '../../base/paths';
import { findEvidenceRoot } from '../../dialects/flow/evidence/folder';
import { findStats, isFolder, staysInside } from '../../host/files';
import { change } from '../../session/change';
import { readProject, type Session } from '../../session/session';
import type { Project, Spec } from '../../specs/project';
import { binderFor, type Binder, type BoundTest } from './binding/bind';
import { chainOf } from './binding/match-titles';
import { isCode } from './binding/test-files';
import { criterionResults } from './bound-results';
import { loadCode, type Code } from './code';
import { withoutLeftBehind } from './left-behind';
import { mergeResults, type Seen } from './merge';
import { baseOf, TMP_FOLDER, watchReports } from './reports/find-reports';
import { readReport } from './reports/read-report';
import { MOVED, planResults, resultsOf, type CriterionResult, type Result } from './results';
import { loadChanged, loadTree, type Tree } from './tree';

export interface TestRun extends Pick<Result, 'source' | 'command' | 'task'> {
  /** The one spec that it was asked about, if any. */
  readonly spec?: string | undefined;
  /** The R-IDs of the task that a passing command claims, if no test of theirs runs. */
  readonly claims?: readonly string[];
  /** It is the project's own runner, standing in for a configured command. */
  readonly isFound?: boolean;
}

export interface Recorded {
  readonly reports: readonly string[];
  readonly tests: readonly BoundTest[];
  /** A sentence on each citation that a renumbering left behind. */
  readonly leftBehind?: readonly string[];
}

/** How things stood when the tests began. */
export interface Start {
  readonly project: Project;
  readonly tree: Tree;
  readonly time: Date;
}

export async function loadStart(session: Session): Promise<Start> {
  const project = await readProject(session);
  // A snapshot reads a file when it is first used, which would be after the tests.
  for (const spec of project.specs)
    for (const file of spec.supports('records') ? [spec.body] : spec.files) file?.load();
  return { project, tree: await loadTree(project, session.git), time: new Date() };
}

/** Call it before a command starts, and its result once the command has ended by itself. */
export async function watchTests(
  session: Session,
  run: TestRun,
  typed?: readonly string[],
): Promise<(passed: boolean) => Promise<Recorded>> {
  const start = await loadStart(session);
  const { root, settings } = start.project;
  const globs = typed ?? settings.prove.reports;
  // node:test does not make its report's folder.
  const isOurs = globs.length === 0 && run.source === 'prove' && isFolder(path.join(root, '.flow'));
  const folders = (isOurs ? [TMP_FOLDER] : globs.map(baseOf))
    .filter((folder) => !findStats(path.resolve(root, folder)))
    .filter((folder) => staysInside(root, path.resolve(root, folder)));
  if (folders.length > 0) await change(session, () => ({ writes: [], folders, result: {} }));
  const written = watchReports(root, globs);
  return (passed) => recordReports(session, start, run, written(), passed);
}

/** Binds the tests in the reports and stores the results. If one report is refused, nothing is stored. */
export async function recordReports(
  session: Session,
  start: Start,
  { spec: asked, claims = [], isFound = false, ...run }: TestRun,
  reports: readonly string[],
  passed: boolean,
): Promise<Recorded> {
  if (reports.length === 0 && claims.length === 0) return { reports, tests: [] };
  const { project, tree } = start;
  const read = [];
  for (const file of reports)
    read.push({ file, tests: await readReport(project.root, file, !passed) });

  const code = reports.length > 0 ? await loadCode(project, session.git) : undefined;
  const bind = code && binderFor(project, code);
  const home = run.task === undefined ? undefined : project.task(run.task)?.spec;
  const cited = read.flatMap(
    ({ file, tests }) => bind?.(tests, homeOf(project, file) ?? home) ?? [],
  );
  const { tests: bound, notes: leftBehind } = code
    ? await withoutLeftBehind(project, session.git, code, cited)
    : { tests: cited, notes: [] };
  const found = criterionResults(bound);
  const { filesOf, digestOf } = await loadBasis(session, start, code, [...found.keys()], reports);

  function resultFor(spec: Spec): Result {
    const tested = (found.get(spec) ?? []).map((entry) => ({
      ...entry,
      files: filesOf(spec, entry),
    }));
    const claimed = (passed && spec === home ? claims : []).flatMap((id): CriterionResult[] => {
      const text = spec.criteria.byId.get(id)?.text;
      const isTested = tested.some((entry) => entry.id === id);
      return text === undefined || isTested ? [] : [{ id, text, files: [], tests: [] }];
    });
    const files = unique(tested.flatMap((entry) => entry.files));
    return {
      ...run,
      at: start.time.toISOString(),
      tree: tested.length > 0 ? tree : { dirty: {} },
      digests: Object.fromEntries(files.map((file) => [file, digestOf(file)])),
      criteria: [...tested, ...claimed],
    };
  }

  const results = new Map(project.specs.map((spec) => [spec.id, resultFor(spec)]));
  const isConfigured =
    isFound || run.source === 'gate' || run.command === project.settings.prove.command;
  await change(session, (current) => ({
    writes: current.specs.flatMap((spec) => {
      const result = results.get(spec.id);
      const earlier = resultsOf(spec);
      if (!result || result.criteria.length + earlier.length === 0) return [];
      const isWhole = bound.length > 0 && isConfigured && (asked ?? spec.id) === spec.id;
      const fateOf = fateTest(bound, bind, project.spec(spec.id) ?? spec);
      return planResults(spec, mergeResults(spec, earlier, result, { isWhole, fateOf }));
    }),
    result: {},
  }));
  return { reports, tests: bound, leftBehind };
}

/** The spec of the task in whose evidence folder the report lies. */
function homeOf(project: Project, report: string): Spec | undefined {
  const folder = findEvidenceRoot(project);
  if (!folder || !isInside(folder, report)) return undefined;
  return project.spec(report.slice(folder.length + 1).split('/')[0] ?? '');
}

async function loadBasis(
  { git }: Session,
  { project, tree, time }: Start,
  code: Code | undefined,
  specs: readonly Spec[],
  reports: readonly string[],
) {
  const isNeeded = code !== undefined && specs.length > 0;
  const [ofCriterion, changed] = await Promise.all([
    isNeeded ? code.loadFiles(specs) : undefined,
    isNeeded && git ? loadChanged(project, git, tree, code.untracked) : undefined,
  ]);
  const hasMoved = (file: string) =>
    changed?.(file) ?? (findStats(path.resolve(project.root, file))?.mtimeMs ?? 0) > +time + 1;
  // Tests leave files of their own, such as their reports and caches.
  const untracked = new Set(code?.untracked);
  const isOutput = (file: string) =>
    reports.includes(file) || (untracked.has(file) && !isCode(file));
  return {
    filesOf: (spec: Spec, { id, files }: CriterionResult) =>
      unique([
        ...files,
        ...(ofCriterion?.(spec, id, Object.keys(tree.dirty)) ?? []).filter(
          (file) => !isOutput(file),
        ),
      ]),
    digestOf: (file: string) => (hasMoved(file) ? MOVED : project.snapshot.otherFiles.digest(file)),
  };
}

function fateTest(
  bound: readonly BoundTest[],
  bind: Binder | undefined,
  spec: Spec,
): Seen['fateOf'] {
  const ran = once(
    () =>
      new Set(
        bound.flatMap(({ test, declaration }) =>
          test.outcome === 'skipped' ? [] : chainOf(declaration),
        ),
      ),
  );
  return ({ name, file }, id) => {
    if (!bind || file === undefined) return 'idle';
    const [now] = bind([{ name, origins: [file], outcome: 'passed' }], spec);
    const isBound = now?.criteria.some((each) => each.spec === spec && each.id === id);
    if (now?.declaration?.kind !== 'test' || !isBound) return 'gone';
    return ran().has(now.declaration) ? 'ran' : 'idle';
  };
}
