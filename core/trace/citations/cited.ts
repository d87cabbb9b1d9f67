import { covers } from '../../specs/citations/mentions';
import type { Criterion } from '../../specs/criteria/criterion';
import type { Project, Spec } from '../../specs/project';
import { findSpec } from '../../specs/resolve';
import type { Cited } from './find-citations';

export interface IndexedCitation extends Cited {
  /** From 1. */
  readonly line: number;
}

/** Only the files that have any, by their path from the project root, in path order. */
export type CitationIndex = ReadonlyMap<string, readonly IndexedCitation[]>;

export const NO_CITATIONS: CitationIndex = new Map();

export interface CitingLine {
  readonly file: string;
  /** From 1. */
  readonly line: number;
}

/** Nothing when no spec has that name, or more than one. */
export function specCited(project: Project, { spec }: Pick<Cited, 'spec'>): Spec | undefined {
  const known = project.derive(specsByName);
  if (!known.has(spec)) known.set(spec, findSpec(project, spec));
  return known.get(spec);
}

const specsByName = () => new Map<string, Spec | undefined>();

/** Those that it names or has in its range, retired ones included. */
export function criteriaCited(spec: Spec, cited: Cited): Criterion[] {
  const { byId } = spec.criteria;
  if (cited.last) return [...byId.values()].filter(({ id }) => covers(cited, id));
  const criterion = byId.get(cited.first);
  return criterion ? [criterion] : [];
}

/** For each spec that is cited, and each of its R-IDs, the lines that cite it. */
export function citingLines(
  project: Project,
  index: CitationIndex,
): ReadonlyMap<Spec, ReadonlyMap<string, readonly CitingLine[]>> {
  const specs = new Map<Spec, Map<string, CitingLine[]>>();
  for (const [file, citations] of index) {
    for (const citation of citations) {
      const spec = specCited(project, citation);
      if (!spec) continue;
      const byId = specs.get(spec) ?? new Map<string, CitingLine[]>();
      specs.set(spec, byId);
      for (const { id } of criteriaCited(spec, citation)) {
        const lines = byId.get(id) ?? [];
        byId.set(id, lines);
        const previous = lines.at(-1);
        if (previous?.file !== file || previous.line !== citation.line)
          lines.push({ file, line: citation.line });
      }
    }
  }
  return specs;
}

/** The files that cite an R-ID which is not among a spec's live ones. */
export function pathsInDoubt(
  project: Project,
  index: CitationIndex,
  idsOf: (spec: Spec) => readonly string[] = liveIdsOf,
): string[] {
  const live = new Map<Spec, ReadonlySet<string>>();
  const isInDoubt = (citation: Cited) => {
    const spec = specCited(project, citation);
    if (!spec) return false;
    const ids = live.get(spec) ?? new Set(idsOf(spec));
    live.set(spec, ids);
    return !ids.has(citation.first) || !ids.has(citation.last ?? citation.first);
  };
  return [...index].flatMap(([path, citations]) => (citations.some(isInDoubt) ? path : []));
}

export const liveIdsOf = ({ criteria }: Spec): string[] =>
  [...criteria.byId.values()].flatMap(({ id, retired }) => (retired ? [] : id));
