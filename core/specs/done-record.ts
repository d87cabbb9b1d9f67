/** What `done` commits with a task, so that a squash or a shallow clone loses nothing. */
export interface DoneRecord {
  /** By R-ID, the text of each criterion that the task satisfied. */
  readonly criteria: Readonly<Record<string, string>>;
  readonly override?: Override | undefined;
}

/** A person finished a task, or closed a spec, that was not established. */
export interface Override {
  readonly by: string;
  readonly at: string;
  readonly reason?: string | undefined;
  /** What stood against it. The override holds for these gaps and no others. */
  readonly gaps: readonly { readonly key: string; readonly text: string }[];
}
