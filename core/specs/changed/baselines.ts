/** By task id, what the commits behind HEAD say that each finished task was done against. */
export type Baselines = ReadonlyMap<string, Baseline>;

export interface Baseline {
  /** The commits in its evidence. With others there, it has been finished again. */
  readonly commits: string;
  /** By R-ID, the text at the first commit in which the task was done and satisfied it. */
  readonly criteria: Readonly<Record<string, string>>;
}

export const NO_BASELINES: Baselines = new Map();

/** What a person decided about a changed criterion. */
export interface Decision {
  /** The words that were decided on. It holds for no others. */
  readonly text: string;
  /** The numbers of the tasks that were finished then. */
  readonly tasks: readonly number[];
  /** The number of the task that reopening added. Absent if the words were accepted. */
  readonly reopened_as?: number | undefined;
}
