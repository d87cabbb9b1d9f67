import { excerpt } from '../base/prose';
import { specOf } from '../inbox/stalls';
import { waitingOf } from '../inbox/waiting';
import { findActivity, isSet } from '../loop-state/lease';
import { loadRalphRuns } from '../loop-state/ralph-runs';
import { loadTicks, type Tick } from '../loop-state/ticks';
import type { RunReport } from '../runs/report';
import { handleOf } from '../specs/ids';
import type { Project, Task } from '../specs/project';
import { waitingIn } from '../specs/questions/waiting';
import { holdsOf } from '../specs/readiness';
import { findSpec } from '../specs/resolve';
import { facts, topOf, type Node } from './node';
import { projectName } from './project-name';
import type { Summary } from './row';
import { describeStage } from './runs';

interface Watched {
  readonly project: Project;
  readonly actor: string | undefined;
  readonly runs: readonly RunReport[];
}

const HOUR_MS = 3_600_000;

/** A loop at work, else a live run, else the latest verdict or the user's task, whichever is news. */
export function statusOf(projects: readonly Watched[], now = Date.now()): Summary['status'] {
  const roots = projects.map(({ project }) => project.root);
  const named = ({ root }: Project, status: Status): Status => {
    const name = projectName(root, roots);
    return roots.length > 1 ? { ...status, label: `${name}: ${status.label}` } : status;
  };
  for (const { project } of projects) {
    const busy = activityOf(project);
    if (busy) return named(project, busy);
  }
  const [live] = projects
    .flatMap(({ project, runs }) => runs.map((run) => ({ run, task: project.task(run.task) })))
    .sort((a, b) => Number(waits(b.run)) - Number(waits(a.run)));
  if (live?.task) {
    const { run, task } = live;
    return named(task.spec.project, {
      label: `${task.shortId}: ${describeStage(run)}`,
      icon: 'shield',
      tooltip: run.text,
      attention: waits(run),
      subject: subjectOf(task),
    });
  }

  const [latest] = projects
    .flatMap((each) =>
      loadTicks(each.project.snapshot.layout)
        .slice(0, 1)
        .map((tick) => ({ ...each, tick, time: Date.parse(tick.time) })),
    )
    .sort((a, b) => b.time - a.time);
  const [own] = projects.flatMap(ownTasksOf).sort((a, b) => timeOf(b) - timeOf(a));
  const aboutTask = own && `In progress: ${own.id} ${excerpt(own.title)}`;
  if (latest && !(own && timeOf(own) > latest.time)) {
    const { project, runs, tick, time } = latest;
    const attention = needsPerson(project, runs, tick);
    if (attention || now - time < (own ? 1 : 24) * HOUR_MS) {
      const { label, icon, tooltip } = tickNode(project, tick, 0);
      const both = [tooltip, aboutTask].filter(Boolean).join('\n\n');
      return named(project, { label, icon, tooltip: both, attention });
    }
  }
  return (
    own &&
    named(own.spec.project, {
      label: `${own.shortId} ${excerpt(own.title, 30)}`,
      icon: 'play-circle',
      tooltip: aboutTask,
      attention: false,
      subject: subjectOf(own),
    })
  );
}

type Status = NonNullable<Summary['status']>;

const waits = ({ next }: RunReport) => next?.who === 'person';
const subjectOf = ({ spec, id }: Task) => ({ root: spec.project.root, spec: spec.id, task: id });
const timeOf = ({ updatedAt }: Task) => Date.parse(updatedAt ?? '') || 0;

const ownTasksOf = ({ project, actor }: Watched): Task[] =>
  project.specs
    .flatMap((spec) => (spec.done ? [] : spec.tasks))
    .filter(
      (task) =>
        task.progress.status === 'in_progress' &&
        (task.entry ? !task.isParent : task.assignee === actor) &&
        holdsOf(task).length === 0,
    );

/** It follows the Inbox: what has been settled since needs nobody. */
function needsPerson(project: Project, runs: readonly RunReport[], tick: Tick): boolean {
  const spec = specOf(project, tick);
  if (spec?.done) return false;
  if (tick.verdict === 'ASKED')
    return !spec || spec.questions.length === 0 || waitingIn(spec).length > 0;
  return (
    tick.verdict === 'NEEDS_HUMAN' &&
    waitingOf(project, runs).some((item) =>
      item.kind === 'loop' ? item.id === tick.loop : !spec || item.spec === spec.id,
    )
  );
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
