import { Derivable } from '../base/memo';
import { countWhile } from '../base/text';
import { settingsOf, type Settings } from '../config/settings';
import { EPICS, SPECS, TASKS } from '../workspace/layout';
import type { Snapshot } from '../workspace/snapshot';
import type { SourceFile } from '../workspace/source-file';
import { buildCatalog, type Catalog } from '../dialects/flow/catalog';
import { criteriaOf, type Criteria } from './criteria/criteria';
import { compareTaskIds, handleOf, isNativeId, isRid, parseTaskId } from './ids';
import { questionsOf, type Question } from './questions/questions';
import {
  readSpecSidecar,
  readTaskSidecar,
  type SpecRecord,
  type TaskRecord,
} from '../dialects/flow/sidecars';
import { linksOf } from './task-body';

/** The specs and tasks of one snapshot. Making one costs nothing: each part is read when asked for. */
export class Project extends Derivable {
  readonly catalog: Catalog;
  private readonly entries = new Map<string, Spec>();

  constructor(readonly snapshot: Snapshot) {
    super();
    this.catalog = snapshot.listing.derive(buildCatalog);
  }

  get root(): string {
    return this.snapshot.layout.root;
  }

  get settings(): Settings {
    return this.derive(projectSettings);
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

  /** By full id. A task outlives its spec's files. */
  task(id: string): Task | undefined {
    const tasks = this.entry(parseTaskId(id)?.spec ?? '')?.tasks ?? [];
    const task = tasks[countWhile(tasks, (each) => compareTaskIds(each.id, id) < 0)];
    return task?.id === id ? task : undefined;
  }

  /** Like `spec`, but also for an id that only tasks or stray notes carry. */
  entry(id: string): Spec | undefined {
    if (!this.entries.has(id) && this.catalog.tasksBySpec.has(id))
      this.entries.set(id, new Spec(this, id));
    return this.entries.get(id);
  }
}

const projectSettings = (project: Project) => settingsOf(project.snapshot);
const existingSpecs = (project: Project) =>
  [...project.catalog.tasksBySpec.keys()].flatMap((id) => project.spec(id) ?? []);

export class Spec extends Derivable {
  readonly body: SourceFile | undefined;
  readonly sidecar: SourceFile | undefined;

  constructor(
    readonly project: Project,
    readonly id: string,
  ) {
    super();
    const { snapshot } = project;
    this.body = snapshot.file(`${SPECS}/${id}.md`);
    this.sidecar = snapshot.file(`${SPECS}/${id}.json`) ?? snapshot.file(`${EPICS}/${id}.json`);
  }

  get record(): SpecRecord | undefined {
    return readSpecSidecar(this.sidecar).value;
  }

  get title(): string {
    return this.record?.title || this.id;
  }

  get done(): boolean {
    return this.record?.status === 'done';
  }

  /** The sidecar cannot be read, so the spec's status and dependencies are not known. */
  get broken(): boolean {
    return !this.record;
  }

  get criteria(): Criteria {
    return criteriaOf(this.body);
  }

  get questions(): readonly Question[] {
    return questionsOf(this.body).questions;
  }

  /** In number order. */
  get tasks(): readonly Task[] {
    return this.derive(tasksOfSpec);
  }

  /** False for notes and exports whose names merely look like an id, and for a spec that is gone. */
  get exists(): boolean {
    const { body, sidecar } = this;
    if (body && sidecar) return true;
    if (!body && !sidecar) return false;
    if (this.tasks.length > 0) return true;
    if (sidecar) {
      const { raw } = readSpecSidecar(sidecar);
      return raw ? 'id' in raw && !('verdict' in raw) : !this.extendsAnother;
    }
    return !this.extendsAnother && (isNativeId(this.id) || this.criteria.all.length > 0);
  }

  /** `fn-7-login-notes` beside `fn-7-login`. */
  private get extendsAnother(): boolean {
    return (this.project.catalog.byHandle.get(handleOf(this.id)) ?? []).some((other) =>
      this.id.startsWith(`${other}-`),
    );
  }
}

const tasksOfSpec = (spec: Spec) =>
  (spec.project.catalog.tasksBySpec.get(spec.id) ?? []).map((id) => new Task(spec, id));

export class Task extends Derivable {
  readonly body: SourceFile | undefined;
  readonly sidecar: SourceFile | undefined;
  /** Runtime state, shared by all work trees. */
  readonly state: SourceFile | undefined;

  constructor(
    readonly spec: Spec,
    readonly id: string,
  ) {
    super();
    const { snapshot } = spec.project;
    this.body = snapshot.file(`${TASKS}/${id}.md`);
    this.sidecar = snapshot.file(`${TASKS}/${id}.json`);
    this.state = snapshot.file(`${snapshot.layout.state}/tasks/${id}.state.json`);
  }

  get record(): TaskRecord | undefined {
    return readTaskSidecar(this.sidecar).value;
  }

  get title(): string {
    return this.record?.title || this.id;
  }

  get number(): number {
    return Number(parseTaskId(this.id)?.number);
  }

  /** `fn-7.3`, unless two specs share the number. */
  get shortId(): string {
    const handle = handleOf(this.id);
    return this.spec.project.catalog.byHandle.get(handle)?.length === 1
      ? `${handle}.${this.number}`
      : this.id;
  }

  /** The well-formed R-IDs in its frontmatter. */
  get satisfies(): string[] {
    return (linksOf(this.body).satisfies?.entries ?? []).map(({ text }) => text).filter(isRid);
  }
}
