import { unique } from '../../base/collections';
import { Refusal } from '../../base/errors';
import { listed, quote, requireLine } from '../../base/prose';
import { refuseCycle } from '../../specs/dependencies';
import { requireTask } from '../../specs/lookup';
import type { Spec, Task } from '../../specs/project';
import type { TaskSection } from '../../specs/task-body';
import { fieldsOf, writeRecord } from '../../store/record-write';
import { writeText, type Write } from '../../store/write';
import { TASKS } from '../../workspace/layout';
import { listedDependencies } from './edges';
import { planChangedWork, planNewWork } from './lifecycle/reopen';
import { requireNoTasks, updateTask } from './record-plans';
import { asSectionContent, writeSections } from './section-edits';
import { readSpecSidecar } from './sidecars';
import { newTaskRecord, renderTaskBody, type TaskDraft } from './templates';

export interface NewTask extends TaskDraft {
  readonly title: string;
  readonly deps?: readonly string[];
  readonly priority?: number;
  /** Refuse if the spec has a task. In a spec that skips its plan, this makes the implicit task. */
  readonly requireEmptySpec?: boolean;
}

export function planNewTask(spec: Spec, number: number, asked: NewTask, now: string) {
  fieldsOf(spec.sidecar, readSpecSidecar);
  if (asked.requireEmptySpec) requireNoTasks(spec);
  const isImplicit = asked.requireEmptySpec && spec.skipsPlan;
  const draft = isImplicit ? asImplicit(spec, asked) : asked;
  const id = `${spec.id}.${number}`;
  const title = requireLine('title', draft.title);
  const dependsOn = unique((draft.deps ?? []).map((typed) => requireSibling(spec, typed).id));
  const body = renderTaskBody(id, title, {
    satisfies: unique((draft.satisfies ?? []).map((typed) => requireLiveCriterion(spec, typed))),
    description: draft.description?.trim()
      ? asSectionContent('Description', draft.description)
      : undefined,
    acceptance: draft.acceptance?.trim()
      ? asSectionContent('Acceptance', draft.acceptance)
      : undefined,
  });
  const record = {
    ...newTaskRecord(id, spec.id, title, now),
    depends_on: dependsOn,
    priority: draft.priority ?? null,
    ...(isImplicit && { implicit_owner: true }),
  };
  return {
    id,
    title,
    dependsOn,
    writes: [
      writeRecord(`${TASKS}/${id}.json`, undefined, record),
      writeText(`${TASKS}/${id}.md`, undefined, body),
      ...planNewWork(spec, now),
    ],
  };
}

/** It stands for the whole spec, so it points at the criteria and does not repeat them. */
const asImplicit = ({ criteria }: Spec, draft: NewTask): NewTask => ({
  ...draft,
  satisfies: draft.satisfies?.length
    ? draft.satisfies
    : criteria.all.filter(({ retired }) => !retired).map(({ id }) => id),
  acceptance: draft.acceptance?.trim()
    ? draft.acceptance
    : 'Everything that the spec asks for holds: judge this task by its criteria.',
});

function requireLiveCriterion({ id, criteria }: Spec, typed: string): string {
  const criterion = criteria.byId.get(typed.toLowerCase().replace(/^r/, 'R'));
  if (criterion && !criterion.retired) return criterion.id;
  const live = criteria.all.filter(({ retired }) => !retired).map((each) => each.id);
  throw new Refusal(
    criterion ? 'satisfies-retired' : 'satisfies-unknown',
    `${id} has no live criterion ${quote(typed)}.`,
    live.length > 0 ? `It has ${listed(live, 12)}.` : 'Add the criterion first.',
  );
}

export function requireSibling(spec: Spec, typed: string): Task {
  const task = requireTask(spec.project, typed, spec);
  if (task.spec !== spec)
    throw new Refusal(
      'dependency-outside',
      `${task.id} belongs to another spec.`,
      'Make one spec depend on the other, with "specrill spec add-dep".',
    );
  return task;
}

export function planTaskDependency(
  task: Task,
  on: Task,
  now: string,
): { dependsOn: string[]; writes: Write[] } {
  const before = listedDependencies(task);
  if (before.includes(on.id)) return { dependsOn: before, writes: [] };
  refuseCycle(task, on);
  const dependsOn = [...before, on.id];
  return { dependsOn, writes: [updateTask(task, now, { depends_on: dependsOn })] };
}

export const planTaskSection = (
  task: Task,
  section: TaskSection,
  text: string,
  now: string,
): Write[] => [
  writeSections(task, { [section]: text }),
  updateTask(task, now, {}),
  ...planChangedWork(task.spec, now),
];
