import { replace, type FileEdit, type TextEdit } from '../../base/edits';
import { lineAround, slice, spanAt, type Span } from '../../base/text';
import { editsByFile, planRenumbering, rewriteRids } from '../../specs/citations/citations';
import type { History } from '../../specs/freeze/history';
import type { Project, Spec } from '../../specs/project';
import { matchSpecs } from '../../specs/resolve';
import type { SourceFile } from '../../workspace/source-file';
import type { CitationIndex } from './cited';
import { findCitations, type Cited, type SourceCitation } from './find-citations';

/** A citation of one spec's criteria, outside `.flow/`. */
export interface CitationInSource {
  readonly file: SourceFile;
  readonly mention: SourceCitation;
}

export const citationsOf = (file: SourceFile): readonly SourceCitation[] => file.derive(parse);

const parse = ({ text }: SourceFile) => findCitations(text);

/** Those whose short id is ambiguous are included. */
export const sourceCitations = (spec: Spec, { citingFiles }: History): CitationInSource[] =>
  (citingFiles?.(spec) ?? []).flatMap((file) => sourceCitationsIn(file, spec));

export function sourceCitationsIn(file: SourceFile, spec: Spec): CitationInSource[] {
  const mayMean = meansTest(spec);
  return citationsOf(file)
    .filter(mayMean)
    .map((mention) => ({ file, mention }));
}

/** The paths of the files that may cite the spec. */
export function pathsCiting(index: CitationIndex, spec: Spec): string[] {
  const mayMean = meansTest(spec);
  return [...index].flatMap(([path, citations]) => (citations.some(mayMean) ? path : []));
}

function meansTest(spec: Spec): (cited: Cited) => boolean {
  const known = new Map<string, boolean>();
  return ({ spec: name }) => {
    const answer = known.get(name) ?? matchSpecs(spec.project, name).includes(spec);
    known.set(name, answer);
    return answer;
  };
}

/** A saved file by its path, whether or not the snapshot holds it. */
export const savedFile = ({ snapshot }: Project, path: string): SourceFile | undefined =>
  snapshot.file(path) ?? snapshot.otherFiles.file(path);

/** For `History.citingFiles`, from the saved files. */
export const citingFilesIn =
  (index: CitationIndex) =>
  (spec: Spec): SourceFile[] =>
    pathsCiting(index, spec).flatMap((path) => savedFile(spec.project, path) ?? []);

/** The R-IDs that are written out: one, or the two ends of a range. */
export function writtenIds(citation: SourceCitation): { id: string; span: Span }[] {
  const { first, last, start, lastStart, end } = citation;
  return [
    { id: first, span: spanAt(start, first.length) },
    ...(last ? [{ id: last, span: { start: lastStart, end } }] : []),
  ];
}

/** Gives criteria new ids, and makes every citation follow, in `.flow/` and outside it. */
export const planRenumberingEverywhere = (
  spec: Spec,
  history: History,
  newIds: ReadonlyMap<string, string>,
): FileEdit[] => [
  ...planRenumbering(spec, newIds),
  ...editsByFile(followNewIds(spec, sourceCitations(spec, history), newIds)),
];

/** The edits that make these citations follow their criteria to new ids. */
export function followNewIds(
  spec: Spec,
  citations: readonly CitationInSource[],
  newIds: ReadonlyMap<string, string>,
): (CitationInSource & { edit: TextEdit })[] {
  const defined = [...spec.criteria.byId.keys()];
  return citations.flatMap((citation) => {
    const { file, mention } = citation;
    const written = slice(file.text, mention);
    const text = written.charAt(0) + rewriteRids(written, mention, defined, newIds).slice(1);
    if (text === written) return [];
    const doubt = findDoubt(spec, citation);
    return [{ ...citation, edit: { ...replace(mention, text), ...(doubt && { doubt }) } }];
  });
}

function findDoubt(spec: Spec, { file, mention }: CitationInSource): string | undefined {
  const rival = matchSpecs(spec.project, mention.spec).find((other) => other !== spec);
  if (rival) return `May belong to ${rival.id}`;
  if (mention.loose) return `May not belong to ${spec.id}`;
  return mention.inIdentifier && mayNameFile(file.text, mention)
    ? 'May be in the name of a file, which keeps its name'
    : undefined;
}

function mayNameFile(text: string, { name, end }: SourceCitation): boolean {
  const line = lineAround(text, end);
  const before = text.slice(Math.max(line.start, name.start - 200), name.start);
  return (
    /\/\w*$|^\s*(?:import|from|mod|use) [\w.:]*$/.test(before) ||
    /^\w*(?:\/|\.[a-z]{1,4}(?![\w(]))/.test(text.slice(end, end + 200))
  );
}
