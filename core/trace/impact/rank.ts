import { compareText, groupBy } from '../../base/collections';
import { triageClassOf } from '../../evidence/path-classes';
import type { Criterion } from '../../specs/criteria/criterion';
import { compareRids, compareSpecIds } from '../../specs/ids';
import type { Spec, Task } from '../../specs/project';
import type { TaskCommit } from '../commits/task-commits';
import { criteriaOfTask } from '../task-criteria';

/** A file that cites a criterion, or holds one of its tests. */
export interface DirectLink {
  readonly spec: Spec;
  readonly id: string;
  readonly file: string;
}

export interface Risk {
  readonly spec: Spec;
  readonly criterion: Criterion;
  /** The changed files that are its own, the most telling first. */
  readonly files: readonly string[];
  /**
   * `direct` by a citation or a test, and `task` by a file that its task changed. `crowded` if many
   * specs share each such file or its commit, and `routine` if each is a changelog or the like.
   */
  readonly tie: Tie;
}

export interface Ranking {
  /** Strongest first. */
  readonly risks: readonly Risk[];
  /** The files that the tasks of many specs changed, the most shared first. */
  readonly crowded: readonly { readonly file: string; readonly specs: number }[];
  /** They changed one of the files, and name no criterion. */
  readonly tasksWithoutCriteria: readonly Task[];
  /** How many tasks with a weak tie were passed over. */
  readonly omitted: number;
  readonly traced: ReadonlySet<string>;
}

const TIES = ['direct', 'task', 'crowded', 'routine'] as const;
type Tie = (typeof TIES)[number];

/** A file or a commit that more specs than this share says little about any one of them. */
const CROWD = 10;

/**
 * The criteria that are tied to the changed files. Weak ties only fill the list up to `enough`, and
 * their tasks are read no further than that. Without it, every tie counts.
 */
export function rankRisks(
  isChanged: (file: string) => boolean,
  commits: readonly TaskCommit[],
  direct: readonly DirectLink[],
  enough: number | undefined,
): Ranking {
  const { byTask, crowded } = weighTasks(isChanged, commits);
  const scores = new Map<Criterion, Score & { spec: Spec }>();
  const add = (spec: Spec, id: string, tie: Tie, weights: Iterable<readonly [string, number]>) => {
    const criterion = spec.criteria.byId.get(id);
    if (!criterion || criterion.retired) return;
    const score = scores.get(criterion) ?? { spec, tie, weights: new Map<string, number>() };
    scores.set(criterion, score);
    for (const [file, weight] of weights) raise(score, file, tie, weight);
  };
  for (const { spec, id, file } of direct) add(spec, id, 'direct', [[file, 2]]);

  const tasks = [...byTask].map(([task, score]) => ({ task, spec: task.spec, ...summed(score) }));
  const tasksWithoutCriteria: Task[] = [];
  let omitted = 0;
  for (const { task, tie, weights } of tasks.sort(byStrength)) {
    if (enough !== undefined && (tie === 'routine' || (tie === 'crowded' && scores.size >= enough)))
      omitted++;
    else if (criteriaOfTask(task).length === 0) tasksWithoutCriteria.push(task);
    else for (const { spec, id } of criteriaOfTask(task)) add(spec, id, tie, weights);
  }
  const risks = [...scores]
    .map(([criterion, score]) => ({ criterion, spec: score.spec, ...summed(score) }))
    .sort((a, b) => byStrength(a, b) || byPlace(a, b))
    .map(({ spec, criterion, tie, weights }) => ({
      spec,
      criterion,
      tie,
      files: [...weights]
        .sort(([a, x], [b, y]) => y - x || compareText(a, b))
        .map(([file]) => file),
    }));
  const traced = new Set([
    ...tasks.flatMap(({ weights }) => [...weights.keys()]),
    ...direct.map(({ file }) => file),
  ]);
  return { risks, crowded, tasksWithoutCriteria, omitted, traced };
}

/** A file tells more, the fewer specs have changed it and the fewer tasks share the commit that did. */
function weighTasks(isChanged: (file: string) => boolean, commits: readonly TaskCommit[]) {
  const specsIn = (links: readonly TaskCommit[]) =>
    new Set(links.map(({ task }) => task.spec)).size;
  const changes = [...groupBy(commits, ({ commit }) => commit).values()].flatMap((links) => {
    const isShared = specsIn(links) > CROWD;
    return (links[0]?.files ?? []).filter(isChanged).map((file) => ({ file, links, isShared }));
  });
  const byTask = new Map<Task, Score>();
  const crowded: { file: string; specs: number }[] = [];
  for (const [file, own] of groupBy(changes, (change) => change.file)) {
    const specs = specsIn(own.flatMap(({ links, isShared }) => (isShared ? [] : links))) || 1;
    if (specs > CROWD) crowded.push({ file, specs });
    const routine = isRoutine(file) && specs > 1;
    for (const { links, isShared } of own)
      for (const { task, inPassing } of links) {
        const tie = routine ? 'routine' : isShared || specs > CROWD ? 'crowded' : 'task';
        const score = byTask.get(task) ?? { tie, weights: new Map<string, number>() };
        byTask.set(task, score);
        raise(
          score,
          file,
          tie,
          ((routine ? 0.1 : 1) * (inPassing ? 0.5 : 1)) / specs / links.length,
        );
      }
  }
  return {
    byTask,
    crowded: crowded.sort((a, b) => b.specs - a.specs || compareText(a.file, b.file)),
  };
}

interface Score {
  tie: Tie;
  readonly weights: Map<string, number>;
}

function raise(score: Score, file: string, tie: Tie, weight: number): void {
  if (TIES.indexOf(tie) < TIES.indexOf(score.tie)) score.tie = tie;
  score.weights.set(file, Math.max(weight, score.weights.get(file) ?? 0));
}

const summed = ({ tie, weights }: Score) => ({
  tie,
  weights,
  total: [...weights.values()].reduce((sum, weight) => sum + weight, 0),
});

type Summed = ReturnType<typeof summed> & { readonly spec: Spec };

/** Among equals, the later spec is likelier to describe today's code. */
const byStrength = (a: Summed, b: Summed) =>
  TIES.indexOf(a.tie) - TIES.indexOf(b.tie) ||
  b.total - a.total ||
  (a.spec === b.spec ? 0 : compareSpecIds(b.spec.id, a.spec.id));

const byPlace = (a: Pick<Risk, 'spec' | 'criterion'>, b: Pick<Risk, 'criterion'>) =>
  a.spec.supports('records')
    ? compareRids(a.criterion.id, b.criterion.id)
    : a.criterion.span.start - b.criterion.span.start;

const isRoutine = (file: string) =>
  ['lockfile', 'chore'].includes(triageClassOf(file)) ||
  /(?:^|\/)(?:changelog|changes|history|news)(?:\.(?:md|txt|rst))?$/i.test(file);
