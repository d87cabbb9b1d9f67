import { groupBy } from '../../base/collections';
import { replace, type FileEdit, type TextEdit } from '../../base/edits';
import { slice } from '../../base/text';
import type { SourceFile } from '../../workspace/source-file';
import { compareRids, handleOf, parseTaskId, ridNumber } from '../ids';
import type { Spec } from '../project';
import { matchSpecs } from '../resolve';
import { covers, mentionsOf, type RidMention } from './mentions';

/** A mention of one or more of a spec's R-IDs, its definitions included. */
export interface Citation {
  readonly file: SourceFile;
  readonly mention: RidMention;
  /** Why it may mean something else, such as another spec's criterion or a product name. */
  readonly doubt?: string;
}

/** The spec whose R-ID this is, for a mention in a file of `home`. */
export function findCitedSpec(
  home: Spec,
  { qualifier }: Pick<RidMention, 'qualifier'>,
): Spec | undefined {
  if (!qualifier) return home;
  const matches = matchSpecs(home.project, parseTaskId(qualifier)?.spec ?? qualifier);
  if (matches.includes(home)) return home;
  if (matches.length > 0 || /^(?:fn|[A-Z]{2,})-\d/.test(qualifier))
    return matches.length === 1 ? matches[0] : undefined;
  // Just a word with a number in it, as in "phase-2 R3".
  return home;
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

/** The citations of `spec`'s criteria in the files of `home`. */
export function citationsIn(spec: Spec, home: Spec): Citation[] {
  return filesNaming(spec, home, ['body']).flatMap((file) =>
    mentionsOf(file).flatMap((mention) =>
      mention.kind === 'rid' && findCitedSpec(home, mention) === spec ? [{ file, mention }] : [],
    ),
  );
}

/** Gives criteria new ids, in their definitions and wherever they are cited. */
export function planRenumbering(spec: Spec, newIds: ReadonlyMap<string, string>): FileEdit[] {
  const { body, criteria } = spec;
  const citations = spec.project.specs.flatMap((home) => citationsIn(spec, home));
  const defined = [...criteria.byId.keys()];
  const cited = new Set(
    citations.flatMap(({ file, mention }) => (file === body ? [mention.start] : [])),
  );
  const rewritten = new Map<string, string>();
  const edits = citations.flatMap(({ file, mention }) => {
    const written = slice(file.text, mention);
    const text = rewritten.get(written) ?? rewrite(written, mention, defined, newIds);
    rewritten.set(written, text);
    return text === written ? [] : [{ file, edit: replace(mention, text) }];
  });
  // A definition such as `r3` or one in a code span is no mention.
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
function rewrite(
  written: string,
  mention: RidMention,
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
  const same = (range: RidMention) =>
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
    ? from + written.slice(first.length, -last.length) + to
    : members.join(', ') || written;
}
