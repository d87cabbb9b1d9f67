import { groupBy } from '../../base/collections';
import type { Criterion } from '../criteria/criterion';
import type { Spec, Task } from '../project';
import { isDone } from '../status';
import { writtenCommits } from '../task-body';
import type { Baselines, Decision } from './baselines';
import { haveSameWords, wordsIn } from './words';

/** A criterion whose words are no longer those that one task was done against. */
export interface Change {
  readonly task: Task;
  readonly id: string;
  readonly before: string;
  /** Absent if the spec no longer has it. */
  readonly after: string | undefined;
}

/**
 * The one answer to what has changed under a finished task, and waits for a person. What `done`
 * recorded comes first, and history stands in for it. A criterion that was renumbered has not
 * changed, and one that was retired asks for nothing.
 */
export function changesOf(task: Task, baselines = task.spec.project.baselines): Change[] {
  const { spec } = task;
  const baseline = Object.entries(baselineOf(task, baselines));
  if (baseline.length === 0 || !spec.body?.isReadable || spec.retired || !isDone(task)) return [];
  return baseline.flatMap(([id, built]) => {
    const now = spec.criteria.byId.get(id);
    if (now?.text === built || now?.retired || !task.satisfies.includes(id)) return [];
    if (now && haveSameWords(now.text, built)) return [];
    const decisions = Object.entries(spec.decisions).filter(([, each]) => holds(each, task, id));
    if (now && decisions.some(([, { text }]) => haveSameWords(text, now.text))) return [];
    if (spec.derive(wordings).has(wordsIn(built))) return [];
    const before = decisions.find(([decided]) => decided === id)?.[1].text ?? built;
    return [{ task, id, before, after: now?.text }];
  });
}

/** In the order of the tasks. Empty unless the criterion has changed. */
export function changesTo(spec: Spec, criterion: Criterion, baselines?: Baselines): Change[] {
  return (
    (baselines ? changesById(spec, baselines) : spec.derive(changesById)).get(criterion.id) ?? []
  );
}

export const changesById = (spec: Spec, baselines?: Baselines): Map<string, Change[]> =>
  groupBy(
    spec.tasks.flatMap((task) => changesOf(task, baselines)),
    ({ id }) => id,
  );

export const evidenceKeyOf = ({ body }: Task): string => body?.derive(writtenCommits).join() ?? '';

function baselineOf(task: Task, baselines: Baselines): Readonly<Record<string, string>> {
  const { doneRecord } = task;
  // A record from a newer Specrill may say anything, so history does not contradict it.
  if (doneRecord === 'unreadable') return {};
  const past = baselines.get(task.id);
  return {
    ...(past && past.commits === evidenceKeyOf(task) && past.criteria),
    ...doneRecord?.criteria,
  };
}

/** Reopening counts for as long as its task is there to build the criterion. */
const holds = ({ tasks, reopened_as: added }: Decision, { number, spec }: Task, id: string) =>
  tasks.includes(number) &&
  (added === undefined ||
    spec.tasks.some((task) => task.number === added && task.satisfies.includes(id)));

const wordings = ({ criteria }: Spec) => new Set(criteria.all.map(({ text }) => wordsIn(text)));
