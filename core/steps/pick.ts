import { childrenOf, isGoal } from '../specs/goals';
import type { Project, Spec } from '../specs/project';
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
export function pickSpec(specs: readonly Spec[], here: Whereabouts): Spec | undefined {
  let best: { spec: Spec; rank: number } | undefined;
  for (const spec of specs) {
    const rank = rankOf(spec, here, best?.rank ?? Infinity);
    if (rank !== undefined) best = { spec, rank };
  }
  return best?.spec;
}

/** Lower comes first. Nothing unless it beats `toBeat`, so that most specs' bodies are never parsed. */
function rankOf(spec: Spec, here: Whereabouts, toBeat: number): number | undefined {
  const { actor, position, running } = here;
  const isHere = spec.branch === position?.branch && spec.branch !== position.base;
  const isFree = () => holdsOf(spec).length === 0;
  const isOwn = () =>
    spec.tasks.some((task) => task.progress.status === 'in_progress' && task.assignee === actor);
  const isSent = () => position !== undefined && isPushed(position, spec.branch);
  const canMove = () =>
    isFree() &&
    (spec.tasks.length === 0 || spec.tasks.some(isRunnable) || (isFinished(spec) && !isSent()));
  const tests = spec.done
    ? [
        () => false,
        () => false,
        () => isHere || position?.changed.includes(spec.sidecar?.path ?? '') === true,
      ]
    : [
        () => running?.startsWith(`${spec.id}.`) === true,
        () => isHere && isFree(),
        () => false,
        () => isHere,
        () => isOwn() && isFree(),
        () => spec.ready && canMove(),
        () => canMove() && !awaitsReady(spec),
        () => spec.ready && !waitsForOthers(spec),
        canMove,
        () => spec.isOpen && !waitsForOthers(spec),
        () => spec.isOpen && !isGoal(spec),
      ];
  const rank = tests.findIndex((test, index) => index < toBeat && test());
  return rank < 0 ? undefined : rank;
}

const waitsForOthers = (spec: Spec) =>
  holdsOf(spec).some(({ kind }) => kind === 'dependency') ||
  (isGoal(spec) && childrenOf(spec).length === 0);

/** Where no spec has ever been marked ready, the project does not use the mark. */
const usesReady = ({ config, specs }: Project) =>
  config.tracker.readyState !== undefined || specs.some(({ ready }) => ready);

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
