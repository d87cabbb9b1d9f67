import { excerpt } from '../base/prose';
import { findActivity, isSet } from '../loop-state/lease';
import { loadRalphRuns } from '../loop-state/ralph-runs';
import { loadTicks, type Tick } from '../loop-state/ticks';
import type { RunReport } from '../runs/report';
import { handleOf } from '../specs/ids';
import type { Project } from '../specs/project';
import { waitingIn } from '../specs/questions/waiting';
import { holdsOf } from '../specs/readiness';
import { findSpec } from '../specs/resolve';
import { facts, topOf, type Node } from './node';
import type { Summary } from './row';
import { describeStage } from './runs';

/** A loop at work, else a live run, else the latest verdict of any project, else the user's current task. */
export function statusOf(
  projects: readonly { project: Project; actor: string | undefined; runs: readonly RunReport[] }[],
): Summary['status'] {
  const [busy] = projects.flatMap(({ project }) => activityOf(project) ?? []);
  if (busy) return busy;
  const [live] = projects
    .flatMap(({ project, runs }) =>
      runs.map((run) => ({ run, task: project.task(run.task), root: project.root })),
    )
    .sort((a, b) => Number(b.run.blocker !== null) - Number(a.run.blocker !== null));
  if (live?.task) {
    const { run, task, root } = live;
    return {
      label: `${task.shortId}: ${describeStage(run)}`,
      icon: 'shield',
      tooltip: run.text,
      attention: run.next?.who === 'person',
      subject: { root, spec: task.spec.id, task: task.id },
    };
  }
  const [latest] = projects
    .flatMap(({ project }) =>
      loadTicks(project.snapshot.layout)
        .slice(0, 1)
        .map((tick) => ({ project, tick })),
    )
    .sort((a, b) => Date.parse(b.tick.time) - Date.parse(a.tick.time));
  const [own] = projects.flatMap(({ project, actor }) =>
    project.specs
      .flatMap((spec) => (spec.done ? [] : spec.tasks))
      .filter(
        (task) =>
          task.progress.status === 'in_progress' &&
          (task.entry ? !task.isParent : task.assignee === actor),
      )
      .filter((task) => holdsOf(task).length === 0),
  );
  const aboutTask = own && `In progress: ${own.id} ${excerpt(own.title)}`;
  if (latest) {
    const { label, icon, tooltip } = tickNode(latest.project, latest.tick, 0);
    return {
      label,
      icon,
      tooltip: [tooltip, aboutTask].filter(Boolean).join('\n\n'),
      attention: needsPerson(latest.project, latest.tick),
    };
  }
  if (!own) return undefined;
  return {
    label: `${own.shortId} ${excerpt(own.title, 30)}`,
    icon: 'play-circle',
    tooltip: aboutTask,
    attention: false,
    subject: { root: own.spec.project.root, spec: own.spec.id, task: own.id },
  };
}

/** A question that has been answered since needs nobody. */
function needsPerson(project: Project, { verdict, fields }: Tick): boolean {
  const spec = fields.spec ? findSpec(project, fields.spec) : undefined;
  const isAnswered =
    spec !== undefined && spec.questions.length > 0 && waitingIn(spec).length === 0;
  return verdict === 'NEEDS_HUMAN' ? !spec?.done : verdict === 'ASKED' && !isAnswered;
}

/** Between ticks the last verdict shows, unless the loop is paused. */
function activityOf({ snapshot: { layout } }: Project): Summary['status'] {
  const { loop, intent } = findActivity(layout) ?? {};
  const isStopping =
    loop &&
    (isSet(layout, 'STOP') ||
      (intent?.run &&
        loadRalphRuns(layout.root).some(({ id, stopped }) => stopped && id === intent.run)));
  if (isStopping)
    return {
      label: `${loop}: stopping`,
      icon: 'sync~spin',
      tooltip: `The ${loop} loop is stopping. It lets the present agent finish, and starts no other.`,
      attention: false,
    };
  if (!loop || (!intent && !isSet(layout, 'PAUSE'))) return undefined;
  const doing = intent ? facts(intent.stage, intent.spec && handleOf(intent.spec)) : 'paused';
  return {
    label: excerpt(`${loop}: ${doing || 'looking'}`, 50),
    icon: intent ? 'sync~spin' : 'debug-pause',
    tooltip: [`The ${loop} loop is running.`, ...Object.values(intent ?? {})].join('\n'),
    attention: false,
  };
}

export const verdictsView = (project: Project): Node[] =>
  loadTicks(project.snapshot.layout).map((tick, index) => tickNode(project, tick, index));

const ICONS: readonly (readonly [RegExp, string])[] = [
  [/^(?:ADVANCED|GOAL_MET|MERGED|RELEASED|RESOLVED)$/, 'pass'],
  [/^QUEUED$/, 'git-merge'],
  [/^(?:NEEDS_HUMAN|ASKED)$/, 'question'],
  [/^(?:BLOCKED|FAILED|MAX_ITERATIONS)$/, 'stop-circle'],
  [/^(?:NO_WORK|STOPPED)$/, 'circle-large-outline'],
];

function tickNode(
  project: Project,
  { loop, verdict, fields, time, file, source }: Tick,
  index: number,
): Node {
  const spec = fields.spec ? findSpec(project, fields.spec) : undefined;
  return {
    key: String(index),
    time,
    label: facts(
      `${loop}: ${excerpt(verdict, 30)}`,
      fields.spec && excerpt(handleOf(fields.spec), 20),
    ),
    description: facts(
      new Date(time).toLocaleString(),
      fields.stage,
      fields.reason && excerpt(fields.reason, 200),
    ),
    tooltip: [
      `${loop}: ${verdict}`,
      ...Object.entries(fields).map(([key, value]) => `${key}: ${excerpt(value, 300)}`),
      new Date(time).toLocaleString(),
    ].join('\n'),
    icon: ICONS.find(([pattern]) => pattern.test(verdict))?.[1] ?? 'watch',
    place:
      spec && (source === 'pilot-log' || !file)
        ? topOf(spec)
        : file
          ? { path: file, line: 1 }
          : undefined,
  };
}
