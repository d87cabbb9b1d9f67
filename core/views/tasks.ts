import { groupBy } from '../base/collections';
import { excerpt } from '../base/prose';
import { evidenceCommits } from '../evidence/commits';
import type { RunReport } from '../runs/report';
import { findTickObstacle } from '../specs/listed-tasks';
import type { Spec, Task } from '../specs/project';
import { taskBlockers } from '../specs/readiness';
import { describeDisagreement, describeProgress, isSettled } from '../specs/status';
import { facts, topOf, type Node } from './node';
import { runNode } from './runs';

const LOOKS = {
  todo: { icon: 'circle-large-outline' },
  in_progress: { icon: 'play-circle', tone: 'active' },
  blocked: { icon: 'stop-circle', tone: 'warning' },
  done: { icon: 'pass-filled', tone: 'good' },
  retired: { icon: 'circle-slash', tone: 'muted' },
  unknown: { icon: 'error', tone: 'bad' },
} satisfies Record<string, Pick<Node, 'icon' | 'tone'>>;

export function taskNode(task: Task, isNext = false, run?: RunReport): Node {
  const { status, source, written } = task.progress;
  const { assignee, blockedReason: reason } = task;
  const { spec } = task;
  const disagreement = spec.done ? undefined : describeDisagreement(task);
  const blockers = isSettled(task) ? [] : taskBlockers(task).map((id) => id.replace(spec.id, ''));
  const description = facts(
    isNext && status === 'todo' ? 'next' : describeProgress(task),
    task.entry?.isOptional && 'optional',
    disagreement && 'runtime state disagrees',
    status === 'blocked' && reason && excerpt(reason),
    !isSettled(task) && assignee && excerpt(assignee),
    blockers.length > 0 && `waits for ${blockers.join(' ')}`,
  );
  const { entry } = task;
  const subject = {
    root: spec.project.root,
    spec: spec.id,
    task: task.id,
    ...(entry && { isListed: true as const }),
  };
  const commitNodes = () =>
    evidenceCommits(task).map((hash): Node => ({
      key: hash,
      label: hash.slice(0, 12),
      description: 'evidence',
      icon: 'git-commit',
    }));
  return {
    ...(isNext && status === 'todo'
      ? { icon: 'arrow-circle-right', tone: 'active' }
      : source === 'inferred' && status === 'done'
        ? { icon: 'pass', tone: 'good' }
        : written
          ? { icon: 'circle-small', tone: 'muted' }
          : LOOKS[status]),
    key: task.id,
    label: `${task.shortId} ${excerpt(task.title, 120)}`,
    description,
    tooltip: [task.id, task.title, description, disagreement].filter(Boolean).join('\n'),
    context: entry ? listedContext(task) : `task ${spec.done ? 'closed' : status}`,
    subject,
    expanded: run !== undefined,
    place: entry ? { file: entry.file, span: entry.idSpan } : topOf(task),
    children: run
      ? () => [runNode(run, subject)]
      : evidenceCommits(task).length > 0
        ? commitNodes
        : undefined,
  };
}

/** None of the words that bring up the actions on records. */
function listedContext(task: Task): string {
  const state = isSettled(task) ? 'ticked' : 'unticked';
  return `task listed ${state}${findTickObstacle(task) === undefined ? ' box' : ''}`;
}

/** A spec's own list, with each subtask beneath its parent. */
export function listedTaskNodes(spec: Spec, next: Task | undefined, parent?: string): Node[] {
  const keys = new Set(spec.tasks.map(({ key }) => key));
  const parentOf = ({ entry }: Task) => (keys.has(entry?.parent ?? '') ? entry?.parent : undefined);
  const byParent = groupBy(spec.tasks, parentOf);
  return (byParent.get(parent) ?? []).map((task) => ({
    ...taskNode(task, task === next),
    label: [task.entry?.key, excerpt(task.title, 120)].filter(Boolean).join(' '),
    expanded: next?.key.startsWith(`${task.key}.`),
    children: byParent.has(task.key) ? () => listedTaskNodes(spec, next, task.key) : undefined,
  }));
}
