import { groupBy, unique } from '../../base/collections';
import { replace, type FileEdit, type TextEdit } from '../../base/edits';
import { slice } from '../../base/text';
import type { SourceFile } from '../../workspace/source-file';
import { compareRids, handleOf, isNativeId, parseTaskId, ridNumber } from '../ids';
import type { Spec } from '../project';
import { matchSpecs } from '../resolve';
import { findDoubt, isSpecName } from './doubts';
import { covers, mentionsOf, type RidMention, type Rids } from './mentions';
import type { Qualifiers } from './qualifiers';

/** A mention of one or more of a spec's R-IDs, its definitions included. */
export interface Citation {
  readonly file: SourceFile;
  readonly mention: RidMention;
  /** Why it may mean something else, such as another spec's criterion or a product name. */
  readonly doubt?: string;
}

type Cited = Qualifiers & { readonly first?: string };

/** The spec whose R-ID this most likely is, for a mention in a file of `home`. */
export const findCitedSpec = (home: Spec, mention: Cited): Spec | undefined =>
  readOwners(home, mention).likely;

/** Every spec that a mention may mean. It is sure when `likely` is the only one. */
function readOwners(
  home: Spec,
  { first = '', qualifier, loose, nearby = [] }: Cited,
): { likely: Spec | undefined; possible: Spec[] } {
  const named = qualifier ? specsNamed(home, qualifier) : [];
  if (named.length > 0 && !loose)
    return { likely: named.length === 1 ? named[0] : undefined, possible: named };
  if (named.length === 0 && qualifier) {
    if (isNativeId(qualifier.toLowerCase()))
      return { likely: undefined, possible: loose ? [home] : [] };
    // An issue that has no spec, or a name such as UTF-8. A word such as "phase-2" ties nothing.
    if (!loose && isSpecName(qualifier)) return { likely: undefined, possible: [home] };
  }
  const others = nearby.flatMap((name) => specsNamed(home, name));
  if (named.length + others.length === 0) return { likely: home, possible: [home] };
  const possible = unique([...named, home, ...others]).filter(({ criteria }) =>
    criteria.byId.has(first),
  );
  // An id that the file's own spec lacks may be one that it has lost.
  if (!possible.some((spec) => named.includes(spec)) && !possible.includes(home))
    possible.push(home);
  return { likely: possible[0], possible };
}

function specsNamed(home: Spec, name: string): Spec[] {
  const matches = matchSpecs(home.project, (parseTaskId(name)?.spec ?? name).toLowerCase());
  return matches.includes(home) ? [home] : matches;
}

/** The files of `home` and its tasks that could mention `spec`. A text search, so most are never parsed. */
export function filesNaming(
  spec: Spec,
  home: Spec,
  kinds: readonly ('body' | 'sidecar')[],
): SourceFile[] {
  const files = [home, ...home.tasks].flatMap((owner) =>
    kinds.flatMap((kind) => owner[kind] ?? []),
  );
  const pattern = spec.derive(namePattern);
  return home === spec ? files : files.filter(({ text }) => pattern.test(text));
}

/** What any mention of the spec or its tasks starts with: `fn-7`, `WOR-17`. */
export const namesOf = (spec: Spec): string[] =>
  [spec.id, spec.issue?.identifier ?? []]
    .flat()
    .map(handleOf)
    .filter((name) => /^\w+-\d+$/.test(name));

const namePattern = (spec: Spec) => new RegExp(`(?:${namesOf(spec).join('|')})(?!\\d)`, 'i');

/** The citations of `spec`'s criteria in the files of `home`, the doubtful ones included. */
export function citationsIn(spec: Spec, home: Spec): Citation[] {
  return filesNaming(spec, home, ['body']).flatMap((file) => {
    const definitions = new Set(
      file === home.body ? home.criteria.all.map(({ idSpan }) => idSpan.start) : [],
    );
    return mentionsOf(file).flatMap((mention): Citation[] => {
      if (mention.kind !== 'rid') return [];
      if (definitions.has(mention.start)) return home === spec ? [{ file, mention }] : [];
      const { likely, possible } = readOwners(home, mention);
      if (!possible.includes(spec)) return [];
      const rival = likely ? possible.find((other) => other !== spec)?.id : mention.qualifier;
      const doubt = findDoubt(file, mention) ?? (rival && `May belong to ${rival}`);
      return [doubt ? { file, mention, doubt } : { file, mention }];
    });
  });
}

/** Gives criteria new ids, in their definitions and wherever they are cited. A doubtful citation gives a doubtful edit. */
export function planRenumbering(spec: Spec, newIds: ReadonlyMap<string, string>): FileEdit[] {
  const { body, criteria } = spec;
  const citations = spec.project.specs.flatMap((home) => citationsIn(spec, home));
  const defined = [...criteria.byId.keys()];
  const cited = new Set(
    citations.flatMap(({ file, mention }) => (file === body ? [mention.start] : [])),
  );
  const rewritten = new Map<string, string>();
  const edits = citations.flatMap(({ file, mention, doubt }) => {
    const written = slice(file.text, mention);
    const text = rewritten.get(written) ?? rewriteRids(written, mention, defined, newIds);
    rewritten.set(written, text);
    return text === written
      ? []
      : [{ file, edit: { ...replace(mention, text), ...(doubt && { doubt }) } }];
  });
  // A definition such as `r3` is no mention.
  const unmentioned = criteria.all.flatMap(({ id, idSpan }) => {
    const newId = newIds.get(id);
    return body && newId && !cited.has(idSpan.start)
      ? [{ file: body, edit: replace(idSpan, newId) }]
      : [];
  });
  return editsByFile([...edits, ...unmentioned]);
}

export function editsByFile(edits: readonly { file: SourceFile; edit: TextEdit }[]): FileEdit[] {
  return [...groupBy(edits, ({ file }) => file)].map(([file, group]) =>
    file.edit(group.map(({ edit }) => edit)),
  );
}

/** A range stays a range while its members stay consecutive; otherwise they are spelt out. */
export function rewriteRids(
  written: string,
  mention: Rids & { readonly start: number; readonly lastStart: number },
  defined: readonly string[],
  newIds: ReadonlyMap<string, string>,
): string {
  const { first, last } = mention;
  if (!last) return newIds.get(first) ?? written;
  const renamed = (id: string) => newIds.get(id) ?? id;
  const members = defined
    .filter((id) => covers(mention, id))
    .map(renamed)
    .sort(compareRids);
  const same = (range: Rids) =>
    defined
      .map(renamed)
      .filter((id) => covers(range, id))
      .sort(compareRids)
      .join() === members.join();
  const [from = first, to = last] = [members[0], members.at(-1)];
  if (same(mention) && members.includes(first) && members.includes(last)) return written;
  if (!defined.some((id) => newIds.has(id) && covers(mention, id)) && same(mention)) return written;
  const consecutive =
    ridNumber(to) - ridNumber(from) < members.length && same({ ...mention, first: from, last: to });
  return consecutive && from !== to
    ? from + written.slice(first.length, mention.lastStart - mention.start) + to
    : members.join(', ') || written;
}
