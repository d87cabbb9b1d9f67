import { compareText, groupBy } from '../../base/collections';
import { triageClassOf } from '../../evidence/path-classes';
import { compareRids, compareSpecIds } from '../../specs/ids';
import type { Spec, Task } from '../../specs/project';
import type { TaskCommit } from '../commits/task-commits';

/** A file that cites a criterion, or holds one of its tests. */
export interface DirectLink {
  readonly spec: Spec;
  readonly id: string;
  readonly file: string;
}

export interface Risk {
  readonly spec: Spec;
  readonly id: string;
  /** The changed files that are its own, the most telling first. */
  readonly files: readonly string[];
  /**
   * `direct` by a citation or a test, and `task` by a file that its task changed. `crowded` if many
   * specs share each such file or its commit, and `routine` if each is a changelog or the like.
   */
  readonly tie: (typeof TIES)[number];
}

export interface Ranking {
  /** Strongest first. */
  readonly risks: readonly Risk[];
  /** The files that the tasks of many specs changed, the most shared first. */
  readonly crowded: readonly { readonly file: string; readonly specs: number }[];
  /** They changed one of the files, and name no criterion. */
  readonly tasksWithoutCriteria: readonly Task[];
  readonly traced: ReadonlySet<string>;
}

const TIES = ['direct', 'task', 'crowded', 'routine'] as const;

/** A file or a commit that more specs than this share says little about any one of them. */
const CROWD = 10;

/** A file tells more, the fewer specs have changed it and the fewer tasks share the commit that did. */
export function rankRisks(
  isChanged: (file: string) => boolean,
  commits: readonly TaskCommit[],
  direct: readonly DirectLink[],
): Ranking {
  const changes = [...groupBy(commits, ({ commit }) => commit).values()].flatMap((links) => {
    const files = links[0]?.files.filter(isChanged) ?? [];
    const isShared = new Set(links.map(({ task }) => task.spec)).size > CROWD;
    return files.map((file) => ({ file, links, isShared }));
  });
  const scores = new Map<string, Score>();
  const add = (spec: Spec, id: string, file: string, tie: Risk['tie'], weight: number) => {
    const key = `${spec.id} ${id}`;
    const score = scores.get(key) ?? { spec, id, tie, weights: new Map<string, number>() };
    scores.set(key, score);
    if (TIES.indexOf(tie) < TIES.indexOf(score.tie)) score.tie = tie;
    score.weights.set(file, Math.max(weight, score.weights.get(file) ?? 0));
  };

  const crowded: { file: string; specs: number }[] = [];
  const satisfied = new Map<Task, string[]>();
  for (const [file, own] of groupBy(changes, (change) => change.file)) {
    const links = own.flatMap((change) => (change.isShared ? [] : change.links));
    const specs = new Set(links.map(({ task }) => task.spec)).size || 1;
    if (specs > CROWD) crowded.push({ file, specs });
    const routine = isRoutine(file) && specs > 1;
    for (const { links: sharing, isShared } of own)
      for (const { task, inPassing } of sharing) {
        const tie = routine ? 'routine' : isShared || specs > CROWD ? 'crowded' : 'task';
        const ids = satisfied.get(task) ?? task.satisfies;
        satisfied.set(task, ids);
        const weight = ((routine ? 0.1 : 1) * (inPassing ? 0.5 : 1)) / specs / sharing.length;
        for (const id of ids) add(task.spec, id, file, tie, weight);
      }
  }
  for (const { spec, id, file } of direct) add(spec, id, file, 'direct', 2);

  return {
    risks: [...scores.values()].map(summed).sort(byStrength),
    crowded: crowded.sort((a, b) => b.specs - a.specs || compareText(a.file, b.file)),
    tasksWithoutCriteria: [...satisfied].flatMap(([task, ids]) => (ids.length > 0 ? [] : [task])),
    traced: new Set([...changes, ...direct].map(({ file }) => file)),
  };
}

interface Score extends Pick<Risk, 'spec' | 'id'> {
  tie: Risk['tie'];
  readonly weights: Map<string, number>;
}

function summed({ spec, id, tie, weights }: Score) {
  const sorted = [...weights].sort(([a, x], [b, y]) => y - x || compareText(a, b));
  const total = sorted.reduce((sum, [, weight]) => sum + weight, 0);
  return { spec, id, tie, total, files: sorted.map(([file]) => file) };
}

/** Among equals, the later spec is likelier to describe today's code. */
const byStrength = (a: ReturnType<typeof summed>, b: ReturnType<typeof summed>) =>
  TIES.indexOf(a.tie) - TIES.indexOf(b.tie) ||
  b.total - a.total ||
  (a.spec === b.spec ? compareRids(a.id, b.id) : compareSpecIds(b.spec.id, a.spec.id));

const isRoutine = (file: string) =>
  ['lockfile', 'chore'].includes(triageClassOf(file)) ||
  /(?:^|\/)(?:changelog|changes|history|news)(?:\.(?:md|txt|rst))?$/i.test(file);
