import { excerpt } from '../base/prose';
import { evidenceCommits } from '../evidence/commits';
import type { RunReport } from '../runs/report';
import type { Task } from '../specs/project';
import { taskBlockers } from '../specs/readiness';
import { describeDisagreement, describeProgress, isSettled } from '../specs/status';
import { facts, topOf, type Node } from './node';
import { runNode } from './runs';

const LOOKS = {
  todo: { icon: 'circle-large-outline' },
  in_progress: { icon: 'play-circle', tone: 'active' },
  blocked: { icon: 'stop-circle', tone: 'bad' },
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
    disagreement && 'runtime state disagrees',
    status === 'blocked' && reason && excerpt(reason),
    !isSettled(task) && assignee && excerpt(assignee),
    blockers.length > 0 && `waits for ${blockers.join(' ')}`,
  );
  const subject = { root: spec.project.root, spec: spec.id, task: task.id };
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
    context: `task ${spec.done ? 'closed' : status}`,
    subject,
    expanded: run !== undefined,
    place: topOf(task),
    children: run
      ? () => [runNode(run, subject)]
      : evidenceCommits(task).length > 0
        ? commitNodes
        : undefined,
  };
}
