import { groupBy, maxBy } from '../../base/collections';
import { similarity, wordsOf } from '../similarity';
import { MAX_COMPARED, type Drift } from './drift';
import type { Current, Frozen } from './frozen';

/**
 * The baseline after one more committed version of the list. Whatever breaks the baseline stays
 * out of it, so committing a renumbering does not make it legal.
 */
export function advanceBaseline(
  baseline: readonly Frozen[],
  criteria: readonly Current[],
  commit: string,
  drift: Drift<Current>,
): readonly Frozen[] {
  // A section that vanishes whole is an accident in transit, not a deletion of every criterion.
  if (criteria.length === 0 || criteria.length > MAX_COMPARED) return baseline;
  const { moved, rewritten, reused } = drift;
  const disputed = new Set(
    [...moved, ...rewritten, ...reused].flatMap(({ frozen, now }) => [frozen.id, now.id]),
  );
  const nowById = groupBy(criteria, ({ id }) => id);

  const carried = baseline.map((frozen): Frozen => {
    const rivals = nowById.get(frozen.id) ?? [];
    const now = rivals[0];
    nowById.delete(frozen.id);
    if (disputed.has(frozen.id) || rivals.length > 1) return frozen;
    if (!now || now.retired)
      return {
        ...frozen,
        endedIn: frozen.endedIn ?? commit,
        tombstone: now?.text ?? frozen.tombstone,
      };
    return {
      id: frozen.id,
      text: frozen.text,
      commit: frozen.commit,
      latest: now.text === frozen.text ? undefined : now.text,
    };
  });
  // A number that is defined twice has no one meaning to freeze.
  const added = [...nowById].flatMap(([id, all]) =>
    disputed.has(id) || all.length > 1 ? [] : all,
  );
  return [...carried, ...added.map((now) => freezeCriterion(now, commit))];
}

export function freezeCriterion({ id, text, retired }: Current, commit?: string): Frozen {
  return retired ? { id, text, commit, endedIn: commit, tombstone: text } : { id, text, commit };
}

/** Where two branches gave one number two meanings, the one that the merge kept holds. */
export function mergeBaselines(
  baselines: readonly (readonly Frozen[])[],
  criteria: readonly Current[],
): Frozen[] {
  const nowById = groupBy(criteria, ({ id }) => id);
  return [...groupBy(baselines.flat(), ({ id }) => id)].flatMap(([id, versions]) => {
    const kept = nowById.get(id)?.[0]?.text;
    const rivals = kept !== undefined && versions.some(({ text }) => text !== versions[0]?.text);
    return (
      maxBy(versions, ({ text }) => (rivals ? similarity(wordsOf(text), wordsOf(kept)) : 0)) ?? []
    );
  });
}
