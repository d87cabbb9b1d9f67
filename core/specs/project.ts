import type { FileEdit } from '../base/edits';
import { Derivable } from '../base/memo';
import type { Span } from '../base/text';
import type { Config } from '../config/config-schema';
import { configOf } from '../config/flow-config';
import { settingsOf, type Settings } from '../config/settings';
import type { Listing, Snapshot } from '../workspace/snapshot';
import type { Place, SourceFile } from '../workspace/source-file';
import { NO_BASELINES, type Baselines, type Decision } from './changed/baselines';
import type { Criteria } from './criteria/criteria';
import type { Criterion, Group } from './criteria/criterion';
import type { Stray, WrittenDelta } from './deltas/delta';
import type { Dialect, Feature, Format } from './dialect';
import type { DoneRecord, Override } from './done-record';
import { handleOf, parseTaskId } from './ids';
import type { TaskEntry } from './task-entry';
import type { Question } from './questions/questions';

// The one model of specs and tasks. A dialect reads its format's files into it.

/** Finds and opens the specs of a snapshot. */
export interface Reader {
  readonly catalogOf: (listing: Listing) => Catalog;
  readonly openSpec: (project: Project, id: string) => Spec;
}

/** The ids that file names give, before any file is read. */
export interface Catalog {
  /** Spec id to the ids of its tasks that are files, both in order. An id may come from its tasks alone. */
  readonly tasksBySpec: ReadonlyMap<string, readonly string[]>;
  /** `fn-7` to every spec id that starts with it. */
  readonly byHandle: ReadonlyMap<string, readonly string[]>;
  /** The id of the spec that a file belongs to. */
  readonly specIdOf: (path: string) => string | undefined;
}

/** The specs and tasks of one snapshot. Making one costs nothing: each part is read when asked for. */
export class Project extends Derivable {
  readonly catalog: Catalog;
  private readonly entries = new Map<string, Spec>();

  constructor(
    readonly snapshot: Snapshot,
    private readonly reader: Reader,
    /** The closed specs that have not landed, where git was asked. They release no dependent. */
    readonly unlanded: ReadonlySet<string> = new Set(),
    /** What finished tasks were done against, where git was asked. */
    readonly baselines: Baselines = NO_BASELINES,
  ) {
    super();
    this.catalog = snapshot.listing.derive(reader.catalogOf);
  }

  withBaselines(baselines: Baselines): Project {
    if (baselines.size + this.baselines.size === 0) return this;
    return new Project(this.snapshot, this.reader, this.unlanded, baselines);
  }

  /** Other files, read in the same formats. */
  withSnapshot(snapshot: Snapshot): Project {
    return new Project(snapshot, this.reader);
  }

  get root(): string {
    return this.snapshot.layout.root;
  }

  get settings(): Settings {
    return this.derive(projectSettings);
  }

  get config(): Config {
    return configOf(this.snapshot);
  }

  /** In id order. */
  get specs(): readonly Spec[] {
    return this.derive(existingSpecs);
  }

  /** By full id. */
  spec(id: string): Spec | undefined {
    const entry = this.entry(id);
    return entry?.exists ? entry : undefined;
  }

  /** The specs whose id is or starts with `fn-7`. More than one is an ambiguity. */
  specsWithHandle(handle: string): Spec[] {
    return (this.catalog.byHandle.get(handle) ?? []).flatMap((id) => this.spec(id) ?? []);
  }

  /** By full id. A task outlives its spec's files. */
  task(id: string): Task | undefined {
    for (let dot = id.lastIndexOf('.'); dot > 0; dot = id.lastIndexOf('.', dot - 1)) {
      const task = this.entry(id.slice(0, dot))?.derive(tasksById).get(id);
      if (task) return task;
    }
    return undefined;
  }

  /** Like `spec`, but also for an id that only tasks or stray notes carry. */
  entry(id: string): Spec | undefined {
    if (!this.entries.has(id) && this.catalog.tasksBySpec.has(id))
      this.entries.set(id, this.reader.openSpec(this, id));
    return this.entries.get(id);
  }
}

const projectSettings = (project: Project) => settingsOf(project.snapshot);
const tasksById = ({ tasks }: Spec) => new Map(tasks.map((task) => [task.id, task]));
const existingSpecs = (project: Project) =>
  [...project.catalog.tasksBySpec.keys()].flatMap((id) => project.spec(id) ?? []);

/** The status of a spec that says what is built today. It is neither open nor closed, and never work. */
export const CURRENT = 'current';

/** Where a citation is being typed. */
export interface Slot {
  /** The spec whose ids belong there. */
  readonly spec: Spec;
  /** What an id would replace. */
  readonly span: Span;
  readonly groupsOnly?: boolean;
}

export abstract class Spec extends Derivable {
  abstract readonly dialect: Dialect;
  /** The file that says what is wanted. */
  abstract readonly body: SourceFile | undefined;
  /** Every file that it and its tasks are read from. */
  abstract readonly files: readonly SourceFile[];
  /** The file that holds its status. Only its dialect looks inside. */
  abstract readonly sidecar: SourceFile | undefined;
  /** False for notes and exports whose names merely look like an id, and for a spec that is gone. */
  abstract readonly exists: boolean;
  /** The sidecar cannot be read, so the spec's status and dependencies are not known. */
  abstract readonly broken: boolean;
  /** Its id, if it has no title. */
  abstract readonly title: string;
  /** As written: `open`, `done`, or a word that we do not know, which is neither. */
  abstract readonly status: string;
  /** It was closed without being finished. */
  abstract readonly retired: Retirement | undefined;
  /** A person has released it to the loops. */
  abstract readonly ready: boolean;
  /** A pull request has approved it, and that is on record. */
  abstract readonly approved: boolean;
  /** When its approval was taken back. */
  abstract readonly withdrawnAt: string | undefined;
  /** It is to be built without a plan of tasks. */
  abstract readonly skipsPlan: boolean;
  abstract readonly branch: string;
  /** The ids that it had before it was retitled or renumbered, where they were recorded. */
  abstract readonly formerIds: readonly string[];
  abstract readonly agents: Agents;
  abstract readonly planReview: Review | undefined;
  abstract readonly completionReview: Review | undefined;
  /** A person closed it against the evidence. */
  abstract readonly override: Override | undefined;
  /** By R-ID, a person's last decision on a changed criterion. */
  abstract readonly decisions: Readonly<Record<string, Decision>>;
  /** Any review has given a verdict on it. */
  abstract readonly reviewed: boolean;
  abstract readonly issue: IssueName | undefined;
  abstract readonly updatedAt: string | undefined;
  abstract readonly edges: readonly Edge<Spec>[];
  abstract readonly criteria: Criteria;
  abstract readonly groups: readonly Group[];
  /** The citations that its format marks as such, in its own files and its tasks'. */
  abstract readonly links: readonly Link[];
  abstract readonly questions: readonly Question[];
  /** In number order, or as they are listed. */
  abstract readonly tasks: readonly Task[];

  constructor(
    readonly project: Project,
    readonly id: string,
  ) {
    super();
  }

  get format(): Format {
    return this.dialect.format;
  }

  supports(feature: Feature): boolean {
    return this.dialect.features.includes(feature);
  }

  /** `fn-7`. A spec that is a folder has only its name. */
  get shortId(): string {
    return this.supports('records') ? handleOf(this.id) : this.id;
  }

  /** The paths of the file that says what is wanted and of its list of tasks, which need not exist. */
  get startingFiles(): { readonly wanted: string; readonly list: string } {
    const wanted = this.body?.path ?? '';
    return { wanted, list: wanted };
  }

  /** The citation that is being typed at this place in one of its files. */
  slotAt?(file: SourceFile, offset: number): Slot | undefined;

  /** Where one of its criteria is defined. */
  placeOf({ idSpan }: Criterion): Place | undefined {
    return this.body && { file: this.body, span: idSpan };
  }

  /** What it proposes to change in the current specs. */
  get deltas(): readonly Delta[] {
    return [];
  }

  get strays(): readonly Stray[] {
    return [];
  }

  get isCurrent(): boolean {
    return this.status === CURRENT && this.supports('deltas');
  }

  /** Its criteria that code cites by a name, and not by the spec's name and an id. */
  get namedCriteria(): readonly NamedCriterion[] {
    return [];
  }

  /** Closed, whether finished or retired. */
  get done(): boolean {
    return this.status === 'done';
  }

  get isOpen(): boolean {
    return this.status === 'open';
  }
}

export abstract class Task extends Derivable {
  /** Absent for a task that is an entry in a list. */
  abstract readonly body: SourceFile | undefined;
  abstract readonly sidecar: SourceFile | undefined;
  /** Absent for a task that has a file of its own. */
  abstract readonly entry: TaskEntry | undefined;
  /** Runtime state, shared by all work trees. */
  abstract readonly state: SourceFile | undefined;
  /** The sidecar is missing or cannot be read, so the task is never offered as work. */
  abstract readonly broken: boolean;
  /** Its id, if it has no title. */
  abstract readonly title: string;
  /** It stands for the whole of a spec that skips its plan, and needs no Description. */
  abstract readonly implicit: boolean;
  /** Lower runs first. */
  abstract readonly priority: number | undefined;
  abstract readonly agents: Agents;
  /** Views, coverage and the choice of the next task all use this one answer. */
  abstract readonly progress: Progress;
  /** Its runtime state says one thing, and its files another. */
  abstract readonly disagreement: Disagreement | undefined;
  abstract readonly assignee: string | undefined;
  abstract readonly blockedReason: string | undefined;
  abstract readonly updatedAt: string | undefined;
  /** What was recorded when it was finished, in this clone or in the evidence folder. Its body has a digest. */
  abstract readonly recordedEvidence: RecordedEvidence;
  /** Absent unless Specrill finished it. */
  abstract readonly doneRecord: DoneRecord | 'unreadable' | undefined;
  /** It was finished in this clone, and these files lack what was written then. */
  abstract readonly isSummaryElsewhere: boolean;
  abstract readonly edges: readonly Edge<Task>[];
  /** The ids of the criteria that it cites. */
  abstract readonly satisfies: string[];
  /** Its work is in its subtasks. */
  readonly isParent: boolean = false;

  constructor(
    readonly spec: Spec,
    readonly id: string,
  ) {
    super();
  }

  get number(): number {
    return Number(parseTaskId(this.id)?.number);
  }

  /** What follows its spec's id: `3`, `2.1` or `T012`. */
  get key(): string {
    return this.id.slice(this.spec.id.length + 1);
  }

  /** `fn-7.3`, unless two specs share the number. */
  get shortId(): string {
    const handle = handleOf(this.id);
    return this.spec.project.specsWithHandle(handle).every((spec) => spec === this.spec)
      ? `${handle}.${this.number}`
      : this.id;
  }
}

export interface NamedCriterion {
  /** What the name is unique in, such as a capability. */
  readonly owner: string;
  readonly name: string;
  readonly criterion: Criterion;
}

/** The agents that a spec or task asks for, each as `backend:model:effort`. */
export interface Agents {
  readonly worker: string | undefined;
  readonly reviewer: string | undefined;
}

export interface Retirement {
  /** As written, such as `superseded`. */
  readonly reason: string;
  /** The specs or pull requests that took its place. */
  readonly by: readonly string[];
}

export interface Review {
  /** As written, such as `ship`, `needs_work`, `stale` or `not_required`. */
  readonly status: string;
  readonly at: string | undefined;
}

/** The tracker's issue that a spec is linked to. */
export interface IssueName {
  readonly id: string | undefined;
  /** What people call it, such as `WOR-17`. */
  readonly identifier: string | undefined;
}

export const TASK_STATUSES = ['todo', 'in_progress', 'blocked', 'done', 'retired'] as const;
export type TaskStatus = (typeof TASK_STATUSES)[number];

export type Progress =
  | {
      readonly status: TaskStatus;
      readonly source: 'flow-state' | 'committed';
      readonly reason?: undefined;
      readonly written?: undefined;
    }
  /** No file records the status, and the committed ones show that the task was finished or blocked. */
  | {
      readonly status: 'done' | 'blocked';
      readonly source: 'inferred';
      readonly reason: string;
      readonly written?: undefined;
    }
  /** The file that would say cannot be read, or has a word that we do not know. */
  | {
      readonly status: 'unknown';
      readonly source: 'flow-state' | 'committed';
      readonly reason: string;
      readonly written?: string;
    };

export interface Disagreement {
  /** The state is about another task with this id, or someone has moved the task since. Where it is unclear, the state wins. */
  readonly cause: 'another-task' | 'moved' | 'unclear';
  /** The status in the runtime state. */
  readonly local: string;
}

export interface RecordedEvidence {
  readonly commits: readonly string[];
  readonly tests: readonly string[];
  /** The commit that the work started from. */
  readonly base: string | undefined;
}

/** One id in a citation. Its span is the id as it is written. */
export interface Link extends Place {
  /** Of a criterion or a group, spelt as its definition would be. */
  readonly id: string;
  /** The spec that should define it. */
  readonly spec: Spec;
  /** Absent outside a task, as in a design. */
  readonly task: Task | undefined;
  /** It ends a range, which starts at this link. */
  readonly from?: Link;
  /** It may be an example or a mere number, so it is no fault if nothing has that id. */
  readonly isLoose?: boolean;
  /** The delta whose name it is. */
  readonly delta?: Delta;
}

export interface Delta extends WrittenDelta {
  /** The change that proposes it. */
  readonly spec: Spec;
  /** The current spec of its capability. Absent for a closed change too, which is history. */
  readonly base: Spec | undefined;
}

/** One dependency as it is written. */
export interface Edge<T> {
  readonly written: string;
  /** Absent when nothing has that id. */
  readonly target: T | undefined;
  readonly origin: 'sidecar' | 'requires';
  readonly file: SourceFile;
  /** Computed on demand, since a sidecar is otherwise parsed without positions. */
  span(): Span;
  removal(): FileEdit;
}
