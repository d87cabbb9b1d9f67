import { excerpt, listed } from '../base/prose';
import { coverageOf } from '../specs/coverage';
import { findTickObstacle, lineOf, describePlace, nextListedTask } from '../specs/listed-tasks';
import type { Project, Spec, Task } from '../specs/project';
import { waitingIn } from '../specs/questions/waiting';
import { isSettled } from '../specs/status';
import { CHECK, makeStep, show, specrill } from './calls';
import { errorStep } from './spec-steps';
import type { Step } from './step';

// The steps of a spec that keeps no records: write, fix, answer, plan, and work on a task and tick it.

export async function loadListedStep(spec: Spec): Promise<Step> {
  const errors = (await import('../rules/engine/check')).errorsIn(spec);
  const step = errorStep(spec, errors) ?? questionStep(spec) ?? buildStep(spec);
  return { ...step, spec: spec.id };
}

export function nothingLeft({ specs }: Project): Step {
  if (specs.length === 0) return makeStep('done', 'person', 'There are no specs yet.', CHECK);
  const lacking = specs.filter((spec) => uncitedIn(spec).length > 0);
  const reason = ['No spec has a task left to work on.', ...lacking.slice(0, 3).map(sayUncited)];
  return makeStep('done', 'person', reason.join(' '), CHECK);
}

/** A criterion that is added after the last tick has no task, and `check` is silent on a finished spec. */
const uncitedIn = (spec: Spec): string[] =>
  spec.supports('coverage') && !spec.supports('records') && spec.links.some(({ task }) => task)
    ? coverageOf(spec).flatMap(({ criterion, state }) =>
        state === 'unplanned' ? criterion.id : [],
      )
    : [];

const sayUncited = (spec: Spec): string =>
  `No task of ${spec.id} cites ${listed(uncitedIn(spec), 3)}: add one to ${spec.startingFiles.list} if that is still to be built.`;

function questionStep(spec: Spec): Step | undefined {
  const { question } = waitingIn(spec)[0] ?? {};
  if (!question || !spec.body) return undefined;
  const reason = `${spec.id} has an open question: "${excerpt(question.text, 200)}" Write the answer in its place.`;
  return makeStep('answer', 'person', reason, CHECK, {
    edit: lineOf({ file: spec.body, span: question.anchor }),
  });
}

function buildStep(spec: Spec): Step {
  const { id, body, tasks } = spec;
  if (!spec.isOpen) {
    const reason = uncitedIn(spec).length > 0 ? sayUncited(spec) : `${id} has no work left.`;
    return makeStep('done', 'person', reason, show(id));
  }
  const task = nextListedTask(spec);
  if (task) return workStep(task);
  const stuck = tasks.find((each) => !isSettled(each) && !each.isParent && !each.entry?.isOptional);
  if (stuck?.entry) {
    const reason = `${stuck.id} ${findTickObstacle(stuck) ?? 'is open'}, so Specrill cannot tell whether it is done.`;
    return makeStep('decide', 'person', reason, CHECK, {
      task: stuck.id,
      edit: lineOf(stuck.entry),
    });
  }
  const { archiveWith } = spec.dialect;
  if (tasks.length > 0 && archiveWith) {
    const reason = `Every task of ${id} is ticked. Put it away with "${archiveWith} ${id.replace(/.*\//, '')}".`;
    return makeStep('decide', 'person', reason, show(id));
  }
  if (tasks.length > 0)
    return makeStep('done', 'person', `${id} has only optional tasks.`, show(id));
  const { wanted, list } = spec.startingFiles;
  if (!body?.text.trim()) {
    const file = body?.path ?? wanted;
    const reason = `${id} does not say yet what is wanted. Write that in ${file}.`;
    return makeStep('write-spec', 'agent', reason, CHECK, { edit: { file, line: 1 } });
  }
  const reason = `${id} has no tasks. List them in ${list}, in the format of ${spec.dialect.name}.`;
  return makeStep('plan', 'agent', reason, CHECK, { edit: { file: list, line: 1 } });
}

function workStep(task: Task): Step {
  const { id, title, progress } = task;
  const state = progress.status === 'todo' ? 'is next' : 'is in progress';
  return makeStep(
    'work',
    'agent',
    `${id} ${state}: "${excerpt(title, 100)}". Read its anchor and do it. ${howToTick(task)}`,
    specrill(['anchor', id], 'anchor', { task: id }),
    { task: id },
  );
}

export const howToTick = (task: Task): string =>
  task.entry && findTickObstacle(task) !== undefined
    ? `Once it is finished, mark it as done at ${describePlace(task.entry)}.`
    : `Once it is finished, tick it with "${specrill(['done', task.id], 'next').command}".`;
