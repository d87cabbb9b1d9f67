import type { Span } from '../base/text';
import type { Place } from '../workspace/source-file';

/** A task that is one entry in a list. Its span has the lines below it too, but not its subtasks. */
export interface TaskEntry extends Place {
  /** Its id in that list, such as `2.1` or `T012`. Absent for a box with no id. */
  readonly key: string | undefined;
  /** Where that is written, else its title. */
  readonly idSpan: Span;
  readonly title: string;
  /** The character between the brackets. Absent for a task that is a heading. */
  readonly box: Span | undefined;
  /** Its spec is finished without it. */
  readonly isOptional?: boolean;
  /** The key of the task that it is a part of. */
  readonly parent?: string;
  /** The keys of the tasks in its list that it waits for. */
  readonly dependsOn?: readonly { readonly key: string; readonly span: Span }[];
  /** Why it cannot be done, if it is marked so. */
  readonly blockedReason?: string;
}
