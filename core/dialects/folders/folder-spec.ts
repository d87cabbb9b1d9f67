import { groupBy } from '../../base/collections';
import type { Criteria } from '../../specs/criteria/criteria';
import type { Criterion, Group } from '../../specs/criteria/criterion';
import type { Dialect } from '../../specs/dialect';
import { Spec, type Edge, type Project, type Slot } from '../../specs/project';
import type { Question } from '../../specs/questions/questions';
import type { TaskEntry } from '../../specs/task-entry';
import type { SourceFile } from '../../workspace/source-file';
import { ListedTask } from './listed-task';

/** A format that gives each spec a folder, lists its tasks in one file, and keeps no records. */
export interface FolderDialect extends Dialect {
  /** What a new spec is written in, where that is not `spec.md`. */
  readonly firstFile?: string;
  /** The spec that a file would belong to. */
  readonly homeOf: (path: string) => { readonly name: string; readonly folder: string } | undefined;
  readonly findSlot: (spec: Spec, file: SourceFile, offset: number) => Slot | undefined;
  readonly openSpec: (project: Project, home: Home) => FolderSpec;
}

export interface Home {
  readonly dialect: FolderDialect;
  /** The spec's name, or its folder where an earlier spec has that name. */
  readonly id: string;
  readonly folder: string;
  readonly paths: readonly string[];
}

export abstract class FolderSpec extends Spec {
  readonly dialect: FolderDialect;
  readonly files: readonly SourceFile[];
  readonly folder: string;

  readonly sidecar = undefined;
  readonly broken = false;
  readonly retired = undefined;
  readonly ready = false;
  readonly approved = false;
  readonly withdrawnAt = undefined;
  readonly skipsPlan = false;
  readonly formerIds = [];
  readonly agents = { worker: undefined, reviewer: undefined };
  readonly planReview = undefined;
  readonly completionReview = undefined;
  readonly override = undefined;
  readonly decisions = {};
  readonly reviewed = false;
  readonly issue = undefined;
  readonly updatedAt = undefined;
  readonly edges: readonly Edge<Spec>[] = [];

  constructor(project: Project, { dialect, id, folder, paths }: Home) {
    super(project, id);
    this.dialect = dialect;
    this.folder = folder;
    this.files = paths.flatMap((path) => project.snapshot.file(path) ?? []);
  }

  /** Its tasks as they are written. */
  abstract readonly entries: readonly TaskEntry[];

  /** The file of this lower-case name in its folder, in any letter case. */
  file(name: string): SourceFile | undefined {
    return this.files.find(({ path }) => path.slice(this.folder.length + 1).toLowerCase() === name);
  }

  override get startingFiles(): Spec['startingFiles'] {
    const pathOf = (name: string) => this.file(name)?.path ?? `${this.folder}/${name}`;
    return { wanted: pathOf(this.dialect.firstFile ?? 'spec.md'), list: pathOf('tasks.md') };
  }

  override slotAt(file: SourceFile, offset: number): Slot | undefined {
    return this.dialect.findSlot(this, file, offset);
  }

  get exists(): boolean {
    return true;
  }

  get title(): string {
    return this.id;
  }

  /** Such a spec is never closed by hand, so it counts as closed once its tasks are ticked. */
  get status(): string {
    const needed = this.tasks.filter(({ entry, isParent }) => !entry.isOptional && !isParent);
    const isFinished = needed.every(({ progress }) => progress.status === 'done');
    return needed.length > 0 && isFinished ? 'done' : 'open';
  }

  get branch(): string {
    return this.id;
  }

  get groups(): readonly Group[] {
    return [];
  }

  get questions(): readonly Question[] {
    return [];
  }

  get tasks(): readonly ListedTask[] {
    return this.derive(listTasks);
  }
}

/** A task whose key is missing or taken is named by its place in the list. */
function listTasks(spec: FolderSpec): ListedTask[] {
  const { entries } = spec;
  const byKey = groupBy(entries, ({ key }) => key);
  // A task whose subtasks are all optional has work of its own.
  const parents = new Set(entries.flatMap(({ parent, isOptional }) => (isOptional ? [] : parent)));
  return entries.map((entry, index) => {
    const { key } = entry;
    const isOwn = key !== undefined && byKey.get(key)?.[0] === entry;
    const name = isOwn ? key : `item-${index + 1}`;
    return new ListedTask(spec, `${spec.id}.${name}`, entry, index + 1, isOwn && parents.has(key));
  });
}

export const criteriaFrom = (all: readonly Criterion[]): Criteria => ({
  all,
  byId: new Map(all.toReversed().map((each) => [each.id, each])),
  malformed: [],
  section: undefined,
});
