import { groupBy } from '../base/collections';
import { loadTicks, type Tick } from '../loop-state/ticks';
import { findLiveRun } from '../runs/record';
import type { Project, Spec } from '../specs/project';
import { findSpec, findTask } from '../specs/resolve';
import type { Request } from './inbox';

/** A loop whose last tick needs a person, for a reason that has no row of its own. */
export interface Stall {
  readonly kind: 'loop';
  /** The loop's name. */
  readonly id: string;
  readonly spec: string;
  readonly text: string;
  /** Its log, from the root. */
  readonly file: string | undefined;
}

/** Each stays until its loop ticks again, another loop reports on its spec, or that spec is closed. */
export function stallsOf(project: Project, requests: readonly Request[]): Stall[] {
  const ticks = loadTicks(project.snapshot.layout);
  return [...groupBy(ticks, ({ loop }) => loop)].flatMap(([id, [last]]): Stall[] => {
    if (last?.verdict !== 'NEEDS_HUMAN') return [];
    const spec = specOf(project, last);
    const isLatest = !spec || ticks.find((tick) => specOf(project, tick) === spec) === last;
    const { reason = 'It gave no reason.' } = last.fields;
    if (spec?.done || !isLatest || isEcho(project, reason, requests)) return [];
    const file = last.source === 'pilot-log' && spec ? undefined : last.file;
    return [{ kind: 'loop', id, spec: spec?.id ?? last.fields.spec ?? '', text: reason, file }];
  });
}

/** A verdict names its spec as it was typed: in full, in short, or by one of its tasks. */
export const specOf = (project: Project, { fields: { spec } }: Tick): Spec | undefined =>
  spec ? (findSpec(project, spec) ?? findTask(project, spec)?.spec) : undefined;

/** How loops word what has its own row. A stored verdict has only these words to tell it by. */
const RUN = /(\S+\.\d+): .*? (?:See "specrill run status \1"|Answer it in the Inbox)\./gs;
const ECHOES = [
  /The run waits for a person\. .*? "specrill run resolve"\./gs,
  /Conflict in .*? then run "specrill work [^"]*"\./g,
  /Undid changes to .*? the copies are in \S+\./g,
  /it has an open question|\S+ is parked by (?:an|\d+) open questions?(?:: ".*?"(?=; |$)|\.)/g,
  // Ralph starts with what it has done.
  /^(?:closed [^;]*|no planned spec has anything to do)(?:; \d+ blocked tasks?: [^;]*)?(?=; )/g,
];

/** Such a row would show its cause twice, and then outlast it. */
function isEcho(project: Project, reason: string, requests: readonly Request[]): boolean {
  // A loop also leaves a run whose documents are wanting, and that is no request.
  const lacksDocuments = (task: string) =>
    project.task(task) !== undefined &&
    !requests.some((request) => request.task === task) &&
    /^(?:REQUIREMENTS|DESIGN|TASKS)$/.test(findLiveRun(project.snapshot.layout, task)?.stage ?? '');
  const rest = ECHOES.reduce(
    (text, echo) => text.replace(echo, ''),
    reason.replace(RUN, (said, task: string) => (lacksDocuments(task) ? said : '')),
  );
  return rest !== reason && /^[\s.;]*$/.test(rest);
}
