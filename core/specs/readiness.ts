import { unique } from '../base/collections';
import { excerpt, listed, quote } from '../base/prose';
import { approvalBranchOf, awaitsApproval } from './approval';
import { childrenOf, isGoal } from './goals';
import { Task, type Spec } from './project';
import { waitingIn } from './questions/waiting';
import { isSettled } from './status';

/** One reason why a spec or task is not offered as work. */
export interface Hold {
  readonly kind:
    | 'finished'
    | 'unreadable'
    | 'status'
    | 'dependency'
    | 'approval'
    | 'question'
    | 'blocked'
    | 'goal';
  readonly spec: string;
  /** Null when it holds back the whole spec. */
  readonly task: string | null;
  /** The dependencies, questions or files that it is about. */
  readonly ids: readonly string[];
  /** A sentence that names the spec or task. */
  readonly text: string;
}

/** Why nobody should start or go on with this. A task has its spec's reasons too, and those come first. */
export function holdsOf(subject: Spec | Task): readonly Hold[] {
  return subject instanceof Task
    ? [...holdsOf(subject.spec), ...taskHolds(subject)]
    : subject.derive(specHolds);
}

export const isRunnable = (task: Task): boolean =>
  task.progress.status === 'todo' && holdsOf(task).length === 0;

export const isParked = (spec: Spec): boolean =>
  holdsOf(spec).some(({ kind }) => kind === 'question');

/** What stops work in the open specs. A task that only waits its turn is left out. */
export const holdsIn = (specs: readonly Spec[]): Hold[] =>
  specs
    .filter(({ done, isCurrent }) => !done && !isCurrent)
    .flatMap((spec) => [
      ...holdsOf(spec),
      ...spec.tasks
        .flatMap(taskHolds)
        .filter(({ kind }) => /^(?:blocked|unreadable|status)$/.test(kind)),
    ]);

function specHolds(spec: Spec): Hold[] {
  const hold = holdOn(spec.id, null);
  if (spec.done) return [hold('finished', [], 'is closed.')];
  if (spec.isCurrent) return [hold('finished', [], 'says what is built, and has no work.')];
  const holds: Hold[] = [];
  if (!spec.isOpen) holds.push(hold('status', [], unknownStatus(spec.status)));
  if (spec.broken) holds.push(hold('unreadable', pathOf(spec.sidecar), UNREADABLE_SIDECAR));
  if (spec.body?.isReadable === false)
    holds.push(
      hold('unreadable', pathOf(spec.body), 'cannot be read, and may have an open question.'),
    );
  const blockers = specBlockers(spec);
  if (blockers.length > 0)
    holds.push(hold('dependency', blockers, `waits for ${describeBlockers(spec)}.`));
  if (awaitsApproval(spec) && !isGoal(spec))
    holds.push(
      hold(
        'approval',
        [],
        `has no approval on record. Once the pull request from ${approvalBranchOf(spec)} is approved and merged, run "specrill spec ready ${spec.id}".`,
      ),
    );
  if (isGoal(spec))
    holds.push(
      hold(
        'goal',
        childrenOf(spec).map(({ id }) => id),
        'is a goal: its children are built, and a person closes it.',
      ),
    );
  const questions = waitingIn(spec);
  const [first] = questions;
  if (first) {
    const { text } = first.question;
    const count = questions.length > 1 ? `${questions.length} open questions` : 'an open question';
    holds.push(
      hold(
        'question',
        questions.map(({ id }) => id),
        `is parked by ${count}${text ? `: ${quote(text)}` : '.'}`,
      ),
    );
  }
  return holds;
}

function taskHolds(task: Task): Hold[] {
  const hold = holdOn(task.spec.id, task.id);
  const { status, reason, written } = task.progress;
  if (isSettled(task)) return [hold('finished', [], `is ${status}.`)];
  if (task.broken) return [hold('unreadable', pathOf(task.sidecar), UNREADABLE_SIDECAR)];
  if (written !== undefined) return [hold('status', [], unknownStatus(written))];
  if (status === 'blocked') {
    const why = excerpt(task.blockedReason ?? '', 200);
    return [hold('blocked', [], why ? `is blocked: ${why}` : 'is blocked.')];
  }
  if (status === 'in_progress') return [];
  if (status !== 'todo')
    return [hold('unreadable', pathOf(task.state), `has an unknown status: ${reason ?? status}.`)];
  const blockers = taskBlockers(task);
  return blockers.length > 0
    ? [hold('dependency', blockers, `waits for ${listed(blockers)}.`)]
    : [];
}

const UNREADABLE_SIDECAR = 'has no sidecar that can be read.';

const unknownStatus = (written: string) =>
  `has the status ${quote(written)}, which Specrill does not know.`;

const holdOn =
  (spec: string, task: string | null) =>
  (kind: Hold['kind'], ids: readonly string[], said: string): Hold => ({
    kind,
    spec,
    task,
    ids,
    text: `${task ?? spec} ${said}`,
  });

const pathOf = (file: { readonly path: string } | undefined) => (file ? [file.path] : []);

/** The ids of the specs that this one waits for: those that are open, missing, or closed but not landed. */
export const specBlockers = (spec: Spec): string[] =>
  awaitedEdges(spec).map(({ written }) => written);

const awaitedEdges = ({ edges, project }: Spec) =>
  edges.filter(({ target }) => !target?.done || project.unlanded.has(target.id));

/** The same in words. A closed spec among them needs its reason. */
export const describeBlockers = (spec: Spec): string =>
  listed(
    awaitedEdges(spec).map(({ written, target }) =>
      target?.done ? `${written} (closed on ${target.branch}, which is not merged)` : written,
    ),
  );

/** The ids of the tasks that this one waits for. */
export const taskBlockers = (task: Task): string[] =>
  unique(
    task.edges
      .filter(({ target }) => !target || target.progress.status !== 'done')
      .map(({ target, written }) => target?.id ?? written),
  );

const NO_PRIORITY = 999;

/** By priority, then by number. */
export const inWorkOrder = (spec: Spec): Task[] =>
  spec.tasks.toSorted((a, b) => (a.priority ?? NO_PRIORITY) - (b.priority ?? NO_PRIORITY));
