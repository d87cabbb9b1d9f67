import path from 'node:path';
import { isRefusal, Refusal } from '../base/errors';
import { isFolder } from '../host/files';
import type { Project, Spec } from '../specs/project';
import { findSpec, findTask } from '../specs/resolve';
import { findAnyRoot, findRoot } from '../workspace/layout';
import { SPEC_FOLDERS } from '../workspace/spec-folders';
import { readProject, sessionAt, type Caller } from './session';

// Where an operation that sees `.flow/` alone meets a spec of another format.

/** The project with all its formats. Nothing, and at little cost, where it has `.flow/` alone. */
async function readEveryFormat(caller: Caller): Promise<Project | undefined> {
  const root = findAnyRoot(path.resolve(caller.cwd));
  if (!root || !SPEC_FOLDERS.some((each) => each.isInUse(path.join(root, each.path))))
    return undefined;
  return readProject(sessionAt(root, { ...caller, everyFormat: true }));
}

/** The id is not for `.flow/` to answer: its spec keeps its tasks in a list. */
export async function isForList(caller: Caller, typed: string): Promise<boolean> {
  const project = await readEveryFormat(caller);
  if (!project) return false;
  const task = findTask(project, typed);
  return task ? task.entry !== undefined : specNamed(project, typed)?.supports('records') === false;
}

export function isWithinFlow({ cwd }: Caller): boolean {
  const outer = findRoot(path.resolve(cwd));
  return outer !== undefined && outer !== findAnyRoot(path.resolve(cwd));
}

/** The one line that says so, in place of a refusal that would deny that the project or spec exists. */
export async function explainFlowOnly(
  error: unknown,
  input: Readonly<Record<string, unknown>>,
  caller: Caller,
): Promise<unknown> {
  const isLost = isRefusal(error, 'no-project', 'spec-unknown', 'task-unknown');
  const project = isLost ? await readEveryFormat(caller) : undefined;
  if (!project) return error;
  const named = otherSpecIn(project, input);
  if (named) return flowOnly(named);
  if (!isRefusal(error, 'no-project') || isFolder(path.join(project.root, '.flow'))) return error;
  const names = [...new Set(project.specs.map(({ dialect }) => dialect.name))].join(' and ');
  return new Refusal(
    'flow-only',
    `This command needs a .flow folder, and this project ${names ? `keeps its specs in the format of ${names}` : 'has none'}.`,
    'See "specrill next" for what can be done here, or run "specrill init" to add the folder.',
  );
}

export async function requireFlowIds(
  input: Readonly<Record<string, unknown>>,
  caller: Caller,
): Promise<void> {
  const project = await readEveryFormat(caller);
  const named = project && otherSpecIn(project, input);
  if (named) throw flowOnly(named);
}

/** `land` takes a spec, or the number of a pull request. */
const otherSpecIn = (project: Project, input: Readonly<Record<string, unknown>>) =>
  [
    input.spec,
    input.specs,
    input.task,
    input.id,
    input.on,
    /^\d+$/.test(String(input.pr)) ? [] : input.pr,
  ]
    .flat()
    .flatMap((id) => (typeof id === 'string' ? (specNamed(project, id) ?? []) : []))
    .find((spec) => !spec.supports('records'));

const flowOnly = ({ id, dialect }: Spec): Refusal =>
  new Refusal(
    'flow-only',
    `This command works only on specs in .flow, and ${id} is in the format of ${dialect.name}.`,
    `See "specrill next ${id}" for what can be done with it.`,
  );

/** The spec that an id names, or that stands before its dot. */
const specNamed = (project: Project, typed: string): Spec | undefined =>
  findSpec(project, typed) ??
  findTask(project, typed)?.spec ??
  findSpec(project, typed.replace(/\.[^/]*$/, ''));
