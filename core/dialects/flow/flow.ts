import type { Decision } from '../../specs/changed/baselines';
import { criteriaOf, type Criteria } from '../../specs/criteria/criteria';
import type { Dialect } from '../../specs/dialect';
import type { DoneRecord, Override } from '../../specs/done-record';
import { handleOf, isNativeId, isRid } from '../../specs/ids';
import {
  Spec,
  Task,
  type Agents,
  type Disagreement,
  type Edge,
  type IssueName,
  type Link,
  type Reader,
  type RecordedEvidence,
  type Progress,
  type Project,
  type Retirement,
  type Review,
} from '../../specs/project';
import { questionsOf, type Question } from '../../specs/questions/questions';
import { linksOf } from '../../specs/task-body';
import { EPICS, SPECS, TASKS } from '../../workspace/layout';
import type { SourceFile } from '../../workspace/source-file';
import { buildCatalog } from './catalog';
import { readSpecEdges, readTaskEdges } from './edges';
import { isSummaryElsewhere, readDoneRecord } from './evidence/done-record';
import { readEvidence } from './evidence/task-evidence';
import { blockedReasonOf, readProgress, runtimeOf } from './progress';
import { formerIdsOf, isReviewed, readSpecSidecar, specRecordOf, taskRecordOf } from './sidecars';
import { findDisagreement } from './state/tie';

/** flow-next's `.flow/` folder. */
export const flow: Dialect & Reader = {
  format: 'flow',
  name: 'flow-next',
  features: ['records', 'coverage'],
  catalogOf: buildCatalog,
  openSpec: (project, id) => new FlowSpec(project, id),
};

class FlowSpec extends Spec {
  readonly dialect = flow;
  readonly groups = [];
  readonly body: SourceFile | undefined;
  readonly sidecar: SourceFile | undefined;

  constructor(project: Project, id: string) {
    super(project, id);
    const { snapshot } = project;
    this.body = snapshot.file(`${SPECS}/${id}.md`);
    this.sidecar = snapshot.file(`${SPECS}/${id}.json`) ?? snapshot.file(`${EPICS}/${id}.json`);
  }

  get exists(): boolean {
    const { body, sidecar } = this;
    if (body && sidecar) return true;
    if (!body && !sidecar) return false;
    if (this.tasks.length > 0) return true;
    if (sidecar) {
      const { raw } = readSpecSidecar(sidecar);
      if (!raw) return !this.yieldsToAnother;
      return 'id' in raw && !('verdict' in raw) && (raw.id === this.id || !this.yieldsToAnother);
    }
    return !this.yieldsToAnother && (isNativeId(this.id) || this.criteria.all.length > 0);
  }

  /** A lone file does not take the number of a whole spec, nor is `fn-7-login-notes` a rival of `fn-7-login`. */
  private get yieldsToAnother(): boolean {
    const { project, id } = this;
    return (project.catalog.byHandle.get(handleOf(id)) ?? []).some((name) => {
      const other = name === id ? undefined : project.entry(name);
      return (
        other && (id.startsWith(`${name}-`) || (other.sidecar && (other.body ?? other.tasks[0])))
      );
    });
  }

  get files(): readonly SourceFile[] {
    return this.derive(filesOfSpec);
  }

  get links(): readonly Link[] {
    return this.derive(linksOfSpec);
  }

  get broken(): boolean {
    return !specRecordOf(this);
  }

  get title(): string {
    return specRecordOf(this)?.title || this.id;
  }

  get status(): string {
    return specRecordOf(this)?.status ?? 'open';
  }

  get retired(): Retirement | undefined {
    const written = this.done && specRecordOf(this)?.retired;
    return written ? { reason: written.reason ?? 'unknown', by: written.by ?? [] } : undefined;
  }

  get ready(): boolean {
    return specRecordOf(this)?.ready ?? false;
  }

  get approved(): boolean {
    return specRecordOf(this)?.spec_approval?.approved === true;
  }

  get withdrawnAt(): string | undefined {
    return this.approved
      ? undefined
      : (specRecordOf(this)?.spec_approval?.invalidated_at ?? undefined);
  }

  get skipsPlan(): boolean {
    return specRecordOf(this)?.no_plan ?? false;
  }

  get formerIds(): readonly string[] {
    return formerIdsOf(this);
  }

  get branch(): string {
    return specRecordOf(this)?.branch_name ?? this.id;
  }

  get agents(): Agents {
    const record = specRecordOf(this);
    return {
      worker: record?.default_impl ?? undefined,
      reviewer: record?.default_review ?? undefined,
    };
  }

  get planReview(): Review | undefined {
    const record = specRecordOf(this);
    return reviewOf(record?.plan_review_status, record?.plan_reviewed_at);
  }

  get completionReview(): Review | undefined {
    const record = specRecordOf(this);
    return reviewOf(record?.completion_review_status, record?.completion_reviewed_at);
  }

  get override(): Override | undefined {
    return this.done ? specRecordOf(this)?.close_override : undefined;
  }

  get decisions(): Readonly<Record<string, Decision>> {
    return specRecordOf(this)?.criterion_decisions ?? {};
  }

  get reviewed(): boolean {
    return isReviewed(specRecordOf(this));
  }

  get issue(): IssueName | undefined {
    const { id, identifier } = specRecordOf(this)?.tracker ?? {};
    return (id ?? identifier)
      ? { id: id?.toString(), identifier: identifier ?? undefined }
      : undefined;
  }

  get updatedAt(): string | undefined {
    return specRecordOf(this)?.updated_at ?? undefined;
  }

  get edges(): readonly Edge<Spec>[] {
    return readSpecEdges(this);
  }

  get criteria(): Criteria {
    return criteriaOf(this.body);
  }

  get questions(): readonly Question[] {
    return questionsOf(this.body).questions;
  }

  get tasks(): readonly Task[] {
    return this.derive(tasksOfSpec);
  }
}

const reviewOf = (
  status: string | null | undefined,
  at: string | null | undefined,
): Review | undefined =>
  status && status !== 'unknown' ? { status, at: at ?? undefined } : undefined;

const tasksOfSpec = (spec: Spec) =>
  (spec.project.catalog.tasksBySpec.get(spec.id) ?? []).map((id) => new FlowTask(spec, id));

function filesOfSpec(spec: Spec): SourceFile[] {
  const files = spec.exists ? [spec.body, spec.sidecar] : [];
  for (const { body, sidecar, state } of spec.tasks) files.push(body, sidecar, state);
  return files.filter((file) => file !== undefined);
}

const linksOfSpec = (spec: Spec) =>
  spec.tasks.flatMap((task) => {
    const { body: file } = task;
    return (linksOf(file).satisfies?.entries ?? []).flatMap((span): Link[] =>
      file && isRid(span.text) ? [{ file, span, id: span.text, spec, task }] : [],
    );
  });

class FlowTask extends Task {
  readonly entry = undefined;
  readonly body: SourceFile | undefined;
  readonly sidecar: SourceFile | undefined;
  readonly state: SourceFile | undefined;

  constructor(spec: Spec, id: string) {
    super(spec, id);
    const { snapshot } = spec.project;
    this.body = snapshot.file(`${TASKS}/${id}.md`);
    this.sidecar = snapshot.file(`${TASKS}/${id}.json`);
    this.state = snapshot.file(`${snapshot.layout.state}/tasks/${id}.state.json`);
  }

  get broken(): boolean {
    return !taskRecordOf(this);
  }

  get title(): string {
    return taskRecordOf(this)?.title || this.id;
  }

  get implicit(): boolean {
    return taskRecordOf(this)?.implicit_owner ?? false;
  }

  get priority(): number | undefined {
    return taskRecordOf(this)?.priority ?? undefined;
  }

  get agents(): Agents {
    const record = taskRecordOf(this);
    return { worker: record?.impl ?? undefined, reviewer: record?.review ?? undefined };
  }

  get progress(): Progress {
    return this.derive(readProgress);
  }

  get disagreement(): Disagreement | undefined {
    return this.state && findDisagreement(this);
  }

  get assignee(): string | undefined {
    return runtimeOf(this).assignee ?? undefined;
  }

  get blockedReason(): string | undefined {
    return blockedReasonOf(this);
  }

  get updatedAt(): string | undefined {
    return runtimeOf(this).updated_at ?? undefined;
  }

  get recordedEvidence(): RecordedEvidence {
    return readEvidence(this);
  }

  get doneRecord(): DoneRecord | 'unreadable' | undefined {
    return this.body?.derive(readDoneRecord);
  }

  get isSummaryElsewhere(): boolean {
    return isSummaryElsewhere(this);
  }

  get edges(): readonly Edge<Task>[] {
    return this.derive(readTaskEdges);
  }

  get satisfies(): string[] {
    return (linksOf(this.body).satisfies?.entries ?? []).map(({ text }) => text).filter(isRid);
  }
}
