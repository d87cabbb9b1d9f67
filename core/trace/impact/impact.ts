import { unique } from '../../base/collections';
import { isTestCode } from '../../evidence/path-classes';
import type { Session } from '../../session/session';
import type { Spec } from '../../specs/project';
import { citingLines, type CitingLine } from '../citations/cited';
import { loadTaskCommits, type TaskCommits } from '../commits/task-commits';
import { filesOfCriterion } from '../criterion-files';
import { testKey } from '../proof/proof';
import { resultsOf } from '../proof/results';
import { tasksBehind } from '../task-criteria';
import { loadImpact, type ImpactQuery } from './load-impact';

export interface TestToRun {
  readonly file: string | null;
  readonly line: number | null;
  /** Known once the test has run. */
  readonly name: string | null;
}

/** The criteria at risk with their tests, and what was left out. */
export async function findImpact(session: Session, query: ImpactQuery) {
  const { project, index, log, risks, ...found } = await loadImpact(session, query);
  const tasks = unique(risks.flatMap(({ spec, criterion }) => tasksBehind(spec, criterion.id)));
  const commits = await loadTaskCommits(project, tasks.length > 0 ? session.git : undefined, {
    tasks,
    log: Promise.resolve(log),
  });
  const citing = citingLines(project, index);
  const criteria = risks.map(({ spec, criterion: { id, text }, tie, files }) => ({
    spec: spec.id,
    id,
    text,
    closed: spec.done,
    tie,
    files,
    tests: testsOf(spec, id, commits, citing.get(spec)?.get(id) ?? []),
  }));
  return {
    criteria,
    test_files: unique(criteria.flatMap(({ tests }) => tests.flatMap(({ file }) => file ?? []))),
    changed: found.changed ?? null,
    omitted: found.omitted,
    crowded: found.crowded,
    untraced: found.untraced,
    tasks_without_criteria: found.tasksWithoutCriteria.map(({ id }) => id),
    shallow: log.cut.length > 0,
  };
}

/** The tests that were bound to it or cite it. Where there are none, the test files that its tasks changed. */
function testsOf(
  spec: Spec,
  id: string,
  commits: TaskCommits,
  citing: readonly CitingLine[],
): TestToRun[] {
  const ran = resultsOf(spec)
    .flatMap(({ criteria }) => criteria.find((each) => each.id === id)?.tests ?? [])
    .filter(({ file }) => file === undefined || exists(spec, file));
  const bound = [...new Map(ran.map((test) => [testKey(test), test])).values()];
  const known = [
    ...bound.map(({ file = null, line = null, name }) => ({ file, line, name })),
    ...citing
      .filter(({ file }) => isTestCode(file) && !bound.some((test) => test.file === file))
      .map(({ file, line }) => ({ file, line, name: null })),
  ];
  if (known.length > 0) return known;
  return filesOfCriterion(spec, id, { commits, citing: [], tests: [] })
    .filter((file) => isTestCode(file) && exists(spec, file))
    .map((file) => ({ file, line: null, name: null }));
}

const exists = ({ project }: Spec, file: string) => project.snapshot.otherFiles.exists(file);
