import { citationsIn, type Citation } from '../../specs/citations/citations';
import type { Spec } from '../../specs/project';

export const allCitations = (spec: Spec): readonly Citation[] => spec.derive(findCitations);

const findCitations = (spec: Spec) => {
  const definitions = new Set(
    [...spec.criteria.all, ...spec.criteria.malformed].map(({ idSpan }) => idSpan.start),
  );
  return spec.project.specs
    .flatMap((home) => citationsIn(spec, home))
    .filter(({ file, mention }) => file !== spec.body || !definitions.has(mention.start));
};

/** Each with its first citation. */
export function danglingIds(spec: Spec): Map<string, Citation> {
  const named = allCitations(spec).flatMap((citation) =>
    [citation.mention.first, citation.mention.last ?? []]
      .flat()
      .map((id) => [id, citation] as const),
  );
  return new Map(named.filter(([id]) => !spec.criteria.byId.has(id)).reverse());
}
