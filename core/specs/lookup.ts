import { Refusal } from '../base/errors';
import { listed, quote } from '../base/prose';
import type { SourceFile } from '../workspace/source-file';
import { parseTaskId } from './ids';
import type { Project, Spec, Task } from './project';
import { findSpec, findTask, matchSpecs } from './resolve';

/** The spec that a command names, or a refusal. */
export function requireSpec(project: Project, typed: string): Spec {
  const [spec, ...others] = matchSpecs(project, typed);
  if (!spec) {
    const task = findTask(project, typed);
    const next = task?.entry
      ? `That is a task of ${task.spec.id}.`
      : parseTaskId(typed) && !hasLists(project)
        ? 'That is a task id: leave out the dot and the number.'
        : hasLists(project)
          ? 'List the specs with "specrill specs".'
          : 'Use the name of a file in .flow/specs, or its start, such as fn-7.';
    throw new Refusal('spec-unknown', `No spec is named ${quote(typed)}.`, next);
  }
  if (others.length > 0) {
    throw new Refusal(
      'id-ambiguous',
      `${typed} may mean ${listed([spec, ...others].map(({ id }) => id))}.`,
      'Give the full id.',
    );
  }
  return spec;
}

/** The task that a command names, or a refusal. */
export function requireTask(project: Project, typed: string, home?: Spec): Task {
  const task = findTask(project, typed, home);
  if (task) return task;
  const parts = parseTaskId(typed);
  const named = findSpec(project, typed.replace(/\..*/, ''));
  const spec =
    named?.supports('records') === false ? named : parts && requireSpec(project, parts.spec);
  const next = spec
    ? `List the tasks with "specrill tasks --spec ${spec.id}".`
    : hasLists(project)
      ? 'List the tasks with "specrill tasks".'
      : 'A task id is a spec id, a dot and a number, such as fn-7.2.';
  throw new Refusal('task-unknown', `No task is named ${quote(typed)}.`, next);
}

/** Whichever of the two the id names. A folder's name may look like a task's id. */
export function requireSpecOrTask(project: Project, typed: string): Spec | Task {
  const isTask = parseTaskId(typed) ?? findSpec(project, typed.replace(/\..*/, ''));
  return (
    project.spec(typed) ??
    (isTask && typed.includes('.') ? requireTask(project, typed) : requireSpec(project, typed))
  );
}

const hasLists = ({ specs }: Project) => specs.some((spec) => !spec.supports('records'));

export function requireBody(owner: Spec | Task): SourceFile {
  const { id, body } = owner;
  if (!body)
    throw new Refusal(
      'body-missing',
      `${id} has no .md file.`,
      'spec' in owner
        ? 'Run "specrill check --fix" to create it.'
        : `Restore it from git, or run "specrill spec set-plan ${id} --file <file>".`,
      'spec' in owner ? {} : { next: 'Restore it from git.' },
    );
  return body;
}
