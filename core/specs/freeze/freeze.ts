import { quote, shortCommit } from '../../base/prose';
import type { FreezeTrigger } from '../../config/settings';
import { criteriaOf, type Criteria } from '../criteria/criteria';
import type { Criterion } from '../criteria/criterion';
import { ridNumber } from '../ids';
import type { Spec } from '../project';
import { freezeCriterion } from './baseline';
import { findDrift, hasDrift, MAX_COMPARED, NO_DRIFT, type Drift } from './drift';
import type { Frozen } from './frozen';
import type { History } from './history';

export interface Freeze {
  readonly trigger: FreezeTrigger;
  /** Absent until the trigger is committed. Until then the saved file is the baseline. */
  readonly commit?: string;
  readonly baseline: readonly Frozen[];
}

/** Nothing while the spec's R-IDs may still be renumbered. */
export function findFreeze(spec: Spec, history: History): Freeze | undefined {
  const committed = history.specs.get(spec.id)?.freeze;
  if (committed) return committed;
  const trigger = findTrigger(spec, spec.project.settings.freeze);
  if (!trigger) return undefined;
  const saved = spec.body && spec.project.snapshot.saved.get(spec.body.path);
  const criteria = saved?.isReadable ? [...criteriaOf(saved).byId.values()].reverse() : [];
  return { trigger, baseline: criteria.map((criterion) => freezeCriterion(criterion)) };
}

const CAUSES: Record<FreezeTrigger, string> = {
  review: 'reviewed',
  approval: 'approved',
  ready: 'marked ready',
  merged: 'merged',
};

/** "it was reviewed in 1a2b3c4". */
export const describeFreeze = ({ trigger, commit }: Freeze): string =>
  `it was ${CAUSES[trigger]}${commit ? ` in ${shortCommit(commit)}` : ''}`;

/** 'frozen in 1a2b3c4 as "Carts expire."'. */
export const describeFrozen = ({ commit, text }: Frozen): string =>
  `frozen in ${commit ? shortCommit(commit) : 'the saved file'} as ${quote(text)}`;

/** The number after every one that the spec, its saved version, its history or its tasks have used. */
export function nextUnusedNumber(
  spec: Spec,
  history: History,
  leaving: readonly Criterion[] = [],
): number {
  const { all, malformed } = spec.criteria;
  const ids = [
    ...all.filter((criterion) => !leaving.includes(criterion)),
    ...malformed,
    ...(findFreeze(spec, history)?.baseline ?? []),
  ].map(({ id }) => id);
  const used = [...ids, ...spec.tasks.flatMap((task) => task.satisfies)];
  return (
    used.reduce(
      (most, id) => Math.max(most, ridNumber(id)),
      history.specs.get(spec.id)?.highest ?? 0,
    ) + 1
  );
}

/** The trigger that a spec's own status shows. */
export function findTrigger(
  { reviewed, approved, ready }: Pick<Spec, 'reviewed' | 'approved' | 'ready'>,
  triggers: readonly FreezeTrigger[],
): FreezeTrigger | undefined {
  if (reviewed) return 'review';
  if (approved) return 'approval';
  return ready && triggers.includes('ready') ? 'ready' : undefined;
}

/** How the spec's list breaks with what is frozen. */
export function driftOf(spec: Spec, history: History): Drift<Criterion> {
  const { all } = spec.criteria;
  // With no commit to go by, the baseline is the saved file, which only a buffer can differ from.
  const mayDiffer =
    history.specs.has(spec.id) || (spec.body && spec.project.snapshot.buffers.has(spec.body.path));
  const baseline =
    mayDiffer && all.length <= MAX_COMPARED ? findFreeze(spec, history)?.baseline : undefined;
  return baseline ? findDrift(baseline, all) : NO_DRIFT;
}

export const hasDuplicates = ({ all, byId }: Criteria): boolean => all.length > byId.size;

/** Some number has been moved, reused or defined twice, so a citation may not mean what it says. */
export const isConfused = (spec: Spec, history: History): boolean =>
  hasDuplicates(spec.criteria) || hasDrift(driftOf(spec, history));
