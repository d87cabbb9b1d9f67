/** The data behind the editor's views, quick picks and status bar. */

/** What a command acts on. */
export interface Subject {
  readonly root: string;
  readonly spec?: string;
  readonly task?: string;
  /** The task is an entry in a list, which is ticked and never claimed. */
  readonly isListed?: true;
  readonly criterion?: string;
  readonly question?: string;
  readonly topic?: string;
  /** Where a loop keeps the copies of what it undid, from the root. */
  readonly folder?: string;
  /** The action of the run whose request is shown. */
  readonly action?: string;
  /** The name of the next step that is shown. */
  readonly step?: string;
}

/** A place to open. Positions are zero-based. */
export interface Destination {
  readonly uri: string;
  readonly line: number;
  readonly character: number;
}

export type ViewName = 'specs' | 'inbox' | 'receipts' | 'knowledge';

export interface Filter {
  readonly search?: string;
  readonly show?: 'all' | 'open' | 'ready' | 'active' | 'blocked';
}

/** All of it is plain text. */
export interface Appearance {
  readonly label: string;
  readonly description?: string;
  readonly tooltip?: string;
  /** Such as `2/5`, or the id of its spec. It is also one of the description's facts, and a tree shows it in front. */
  readonly lead?: string;
  /** One or two characters at the row's right edge. */
  readonly badge?: string;
  /** A codicon's name. */
  readonly icon: string;
  readonly tone?: 'good' | 'active' | 'warning' | 'bad' | 'muted';
  /** Words that decide which actions its menu has, such as `task todo`. */
  readonly context?: string;
  readonly subject?: Subject;
  /** When it happened, as an ISO time. A list across projects has the newest first. */
  readonly time?: string;
  /** What a click runs, where it opens no place. */
  readonly command?: string;
}

export interface Row extends Appearance {
  /** The keys from the top of the view down to this row. */
  readonly path: readonly string[];
  readonly children?: 'collapsed' | 'expanded';
  /** It only groups the rows beneath it, and a tree shows it without its icon. */
  readonly isHeading?: true;
  readonly destination?: Destination;
}

/** `attention` means that work is blocked on the user. */
export type StepRow = Row & { readonly attention: boolean };

export interface Summary {
  readonly roots: readonly string[];
  /** What the projects use. Each is a context key, which hides what does not apply. */
  readonly uses: Readonly<Record<string, boolean>>;
  readonly waiting: number;
  /** Absolute paths. */
  readonly outOfScope: readonly string[];
  readonly gates: readonly { readonly root: string; readonly gate: string }[];
  /** The next step of each project, once it is known. None in an untrusted workspace, or where a loop is running. */
  readonly steps: readonly StepRow[];
  /** Absent when there is nothing to say. `attention` means that work is blocked on the user. */
  readonly status?: Appearance & { readonly attention: boolean };
}

export type ListName =
  'specs' | 'tasks' | 'criteria' | 'questions' | 'requests' | 'conflicts' | 'verdicts' | 'topics';
