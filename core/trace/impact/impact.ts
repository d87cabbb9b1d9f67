import { unique } from '../../base/collections';
import { isTestCode } from '../../evidence/path-classes';
import type { Session } from '../../session/session';
import { tasksSatisfying } from '../../specs/coverage';
import type { Spec } from '../../specs/project';
import { citingLines, type CitingLine } from '../citations/cited';
import { loadTaskCommits, type TaskCommits } from '../commits/task-commits';
import { filesOfCriterion } from '../criterion-files';
import { isLive, loadImpact, type ImpactQuery } from './load-impact';
import type { Risk } from './rank';

export interface TestToRun {
  readonly file: string | null;
  readonly line: number | null;
  /** Known once the test has run. */
  readonly name: string | null;
}

/** Weak matches only fill a list up to this many. */
const FILLED_TO = 20;

/** The criteria at risk with their tests, and what was left out. */
export async function findImpact(session: Session, query: ImpactQuery, all: boolean) {
  const { project, index, log, risks, ...found } = await loadImpact(session, query);
  const live = risks.filter(isLive);
  const shown = all
    ? live
    : live.filter(({ tie }, at) => tie !== 'routine' && (tie !== 'crowded' || at < FILLED_TO));
  const tasks = unique(shown.flatMap(({ spec, id }) => tasksSatisfying(spec, id)));
  const commits = await loadTaskCommits(project, tasks.length > 0 ? session.git : undefined, {
    tasks,
    log: Promise.resolve(log),
  });
  const citing = citingLines(project, index);
  const criteria = shown.map((risk) => ({
    spec: risk.spec.id,
    id: risk.id,
    text: risk.spec.criteria.byId.get(risk.id)?.text ?? '',
    closed: risk.spec.done,
    tie: risk.tie,
    files: risk.files,
    tests: testsOf(risk, commits, citing.get(risk.spec)?.get(risk.id) ?? []),
  }));
  return {
    criteria,
    test_files: unique(criteria.flatMap(({ tests }) => tests.flatMap(({ file }) => file ?? []))),
    changed: found.changed ?? null,
    omitted: live.length - shown.length,
    crowded: found.crowded,
    untraced: found.untraced,
    tasks_without_criteria: found.tasksWithoutCriteria.map(({ id }) => id),
    shallow: log.cut.length > 0,
  };
}

/** The tests that cite it. Where none does, the test files that its tasks changed. */
function testsOf(
  { spec, id }: Risk,
  commits: TaskCommits,
  citing: readonly CitingLine[],
): TestToRun[] {
  const cited = citing.filter(({ file }) => isTestCode(file));
  if (cited.length > 0) return cited.map(({ file, line }) => ({ file, line, name: null }));
  return filesOfCriterion(spec, id, { commits, citing: [], tests: [] })
    .filter((file) => isTestCode(file) && exists(spec, file))
    .map((file) => ({ file, line: null, name: null }));
}

const exists = ({ project }: Spec, file: string) => project.snapshot.otherFiles.exists(file);
