import { citationsIn, type Citation } from '../../specs/citations/citations';
import type { History } from '../../specs/freeze/history';
import type { Spec } from '../../specs/project';
import { sourceCitations, type CitationInSource } from '../../trace/citations/source-citations';

export const allCitations = (spec: Spec): readonly Citation[] => spec.derive(findCitations);

const findCitations = (spec: Spec) => {
  const definitions = new Set(
    [...spec.criteria.all, ...spec.criteria.malformed].map(({ idSpan }) => idSpan.start),
  );
  return spec.project.specs
    .flatMap((home) => citationsIn(spec, home))
    .filter(({ file, mention }) => file !== spec.body || !definitions.has(mention.start));
};

/** In `.flow/` and outside it. */
export const citationsAnywhere = (
  spec: Spec,
  history: History,
): (Citation | CitationInSource)[] => [...allCitations(spec), ...sourceCitations(spec, history)];

/** Each with its first citation. */
export function danglingIds(
  spec: Spec,
  history: History,
): Map<string, Citation | CitationInSource> {
  const named = citationsAnywhere(spec, history).flatMap((citation) =>
    [citation.mention.first, citation.mention.last ?? []]
      .flat()
      .map((id) => [id, citation] as const),
  );
  return new Map(named.filter(([id]) => !spec.criteria.byId.has(id)).reverse());
}
