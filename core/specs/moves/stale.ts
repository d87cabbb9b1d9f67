import type { History } from '../freeze/history';
import type { Link, Spec } from '../project';
import { textOf } from './fates';
import { passagesOf, type Citation, type Passage } from './passages';
import type { Meant } from './past';
import { notesOf } from './versions';

/** A citation that stayed behind when its list was renumbered. */
export interface Stale {
  readonly passage: Passage;
  readonly citation: Citation;
  readonly meant: readonly Meant[];
  /** The first of those that it no longer names. */
  readonly lost: Meant;
}

/** A citation of a deleted criterion whose number went with it merely dangles, and is not among these. */
export function staleCitations(spec: Spec, history: History): Stale[] {
  if (!spec.supports('positions')) return [];
  return Object.entries(notesOf(spec, history).behind ?? {}).flatMap(([index, meanings]) => {
    const passage = passagesOf(spec)[Number(index)];
    if (!passage) return [];
    return passage.citations.flatMap((citation, at) => {
      const meant = meanings[at] ?? [];
      const lost = meant.find(({ id, now }) =>
        now === undefined ? textOf(spec, id) !== undefined : !citation.ids.includes(now),
      );
      return lost ? [{ passage, citation, meant, lost }] : [];
    });
  });
}

/** The links that `rid-renumbered` reports, so that no other rule does. */
export const staleLinks = (spec: Spec, history: History): ReadonlySet<Link> =>
  new Set(staleCitations(spec, history).flatMap(({ citation }) => citation.links));
