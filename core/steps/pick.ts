import { childrenOf, isGoal } from '../specs/goals';
import { nextListedTask } from '../specs/listed-tasks';
import type { Project, Spec } from '../specs/project';
import { waitingIn } from '../specs/questions/waiting';
import { holdsOf, isRunnable } from '../specs/readiness';
import { isFinished } from '../specs/status';
import { isPushed, type Position } from './position';

export interface Whereabouts {
  readonly actor: string;
  readonly position: Position | undefined;
  /** The task whose run has this work tree. */
  readonly running: string | undefined;
  /** By task, the other work trees that have a run. */
  readonly runsElsewhere: ReadonlyMap<string, string>;
}

/** The spec to go on with, from the files and the position alone. Among equals, the first. */
export function pickSpec(
  specs: readonly Spec[],
  { actor, position, running }: Whereabouts,
): Spec | undefined {
  const feature = position?.branch === position?.base ? undefined : position?.branch;
  const isHere = ({ branch }: Spec) => branch === feature;
  const isFree = (spec: Spec) => holdsOf(spec).length === 0;
  const isOwn = ({ tasks }: Spec) =>
    tasks.some(({ progress, assignee }) => progress.status === 'in_progress' && assignee === actor);
  const isSent = ({ branch }: Spec) => position !== undefined && isPushed(position, branch);
  const canMove = (spec: Spec) =>
    isFree(spec) &&
    (spec.tasks.length === 0 || spec.tasks.some(isRunnable) || (isFinished(spec) && !isSent(spec)));
  // The cheap test leads in each, so that most specs' bodies are never parsed.
  const preferences: ((spec: Spec) => boolean)[] = [
    (spec) => running?.startsWith(`${spec.id}.`) === true && !spec.done,
    (spec) => isHere(spec) && isFree(spec),
    (spec) =>
      isHere(spec) || (spec.done && position?.changed.includes(spec.sidecar?.path ?? '') === true),
    (spec) => spec.isOpen && isOwn(spec) && isFree(spec),
    (spec) => spec.ready && canMove(spec),
    (spec) => spec.isOpen && !awaitsReady(spec) && canMove(spec),
    (spec) => spec.isOpen && spec.ready && !waitsForOthers(spec),
    canMove,
    (spec) => spec.isOpen && !waitsForOthers(spec),
    (spec) => spec.isOpen && !isGoal(spec),
  ];
  for (const isPreferred of preferences) {
    const found = specs.find(isPreferred);
    if (found) return found;
  }
  return undefined;
}

const waitsForOthers = (spec: Spec) =>
  holdsOf(spec).some(({ kind }) => kind === 'dependency') ||
  (isGoal(spec) && childrenOf(spec).length === 0);

/** Where no spec has ever been marked ready, the project does not use the mark. */
const usesReady = (project: Project) =>
  project.specs.some(({ ready }) => ready) || project.config.tracker.readyState !== undefined;

/** Work that someone has begun needs no release. */
export const awaitsReady = (spec: Spec): boolean =>
  !spec.ready && !isBegun(spec) && spec.project.derive(usesReady);

export const isBegun = ({ tasks }: Spec): boolean =>
  tasks.some(({ progress: { status } }) => status === 'in_progress' || status === 'done');

/** The spec itself, or the first along its dependencies that waits for no other. */
export function firstAwaited(spec: Spec, seen: readonly Spec[] = []): Spec {
  const awaited = spec.done
    ? undefined
    : spec.edges
        .flatMap(({ target }) => target ?? [])
        .find((each) => !each.done || spec.project.unlanded.has(each.id));
  return !awaited || seen.includes(spec) ? spec : firstAwaited(awaited, [...seen, spec]);
}

/** Of specs that keep no records, work that is begun comes first, then work that is planned. Among equals, the first. */
export function pickListedSpec(specs: readonly Spec[]): Spec | undefined {
  const open = specs.filter(({ isOpen }) => isOpen);
  const planned = open.filter((spec) => nextListedTask(spec));
  const free = planned.filter((spec) => waitingIn(spec).length === 0);
  return (
    free.find((spec) => nextListedTask(spec)?.progress.status === 'in_progress') ??
    free.find(isBegun) ??
    free[0] ??
    planned[0] ??
    open.find(({ tasks }) => tasks.length === 0) ??
    open.find(({ dialect }) => dialect.archiveWith)
  );
}
