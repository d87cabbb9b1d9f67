import { groupBy, unique } from '../../base/collections';
import { replace } from '../../base/edits';
import { lineAround, slice } from '../../base/text';
import { criteriaCitedBy } from '../../specs/links';
import { Task, type Edge, type Progress, type Spec } from '../../specs/project';
import type { TaskEntry } from '../../specs/task-entry';

/** A task whose whole state is the mark in its box. */
export class ListedTask extends Task {
  readonly body = undefined;
  readonly sidecar = undefined;
  readonly state = undefined;
  readonly broken = false;
  readonly implicit = false;
  readonly priority = undefined;
  readonly agents = { worker: undefined, reviewer: undefined };
  readonly disagreement = undefined;
  readonly assignee = undefined;
  readonly updatedAt = undefined;
  readonly recordedEvidence = { commits: [], tests: [], base: undefined };
  readonly doneRecord = undefined;
  readonly isSummaryElsewhere = false;

  constructor(
    spec: Spec,
    id: string,
    readonly entry: TaskEntry,
    private readonly position: number,
    override readonly isParent: boolean,
  ) {
    super(spec, id);
  }

  override get number(): number {
    return this.position;
  }

  override get shortId(): string {
    return this.id;
  }

  get title(): string {
    return this.entry.title || this.id;
  }

  get progress(): Progress {
    const { file, box } = this.entry;
    const written = box ? slice(file.text, box).trim() : '';
    const marked = MARKS[written];
    const isBlocked = marked && marked !== 'done' && this.entry.blockedReason !== undefined;
    const status = isBlocked ? 'blocked' : marked;
    return status
      ? { status, source: 'committed' }
      : { status: 'unknown', source: 'committed', reason: `it is marked [${written}]`, written };
  }

  get blockedReason(): string | undefined {
    return this.progress.status === 'blocked' ? this.entry.blockedReason : undefined;
  }

  get edges(): readonly Edge<Task>[] {
    return this.derive(readEdges);
  }

  get satisfies(): string[] {
    return this.derive(readSatisfies);
  }
}

const MARKS: Partial<Record<string, 'todo' | 'done' | 'in_progress'>> = {
  '': 'todo',
  x: 'done',
  X: 'done',
  '-': 'in_progress',
};

function readEdges({ entry: { file, dependsOn = [] }, spec }: ListedTask): Edge<Task>[] {
  return dependsOn.map(({ key, span }, at) => ({
    written: key,
    target: spec.project.task(`${spec.id}.${key}`),
    origin: 'requires',
    file,
    span: () => span,
    removal() {
      const [before, after] = [dependsOn[at - 1]?.span, dependsOn[at + 1]?.span];
      const line = lineAround(file.text, span.start);
      if (after && after.start < line.end)
        return file.edit([replace({ start: span.start, end: after.start }, '')]);
      const start = before && before.end > line.start ? before.end : span.start;
      return file.edit([replace({ start, end: span.end }, start === span.start ? 'none' : '')]);
    },
  }));
}

const linksByTask = ({ links }: Spec) => groupBy(links, ({ task }) => task);

function readSatisfies(task: Task): string[] {
  const own = (task.spec.derive(linksByTask).get(task) ?? []).filter(
    ({ spec }) => spec === task.spec,
  );
  return unique(own.flatMap(criteriaCitedBy).map(({ id }) => id));
}
