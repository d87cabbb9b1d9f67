import { unique } from '../../base/collections';
import { insert, replace, type FileEdit, type TextEdit } from '../../base/edits';
import { lineAround, slice, wholeLines } from '../../base/text';
import type { SourceFile } from '../../workspace/source-file';
import type { Criterion } from '../criteria/criterion';
import type { History } from '../freeze/history';
import type { Spec } from '../project';
import { passagesOf } from './passages';
import { changesFrom, recite, shifted } from './recite';
import { notesOf } from './versions';

export const PLACEHOLDER = 'New criterion';

/** One criterion, in a list whose numbers rise. */
export interface Item {
  readonly spec: Spec;
  readonly body: SourceFile;
  readonly criterion: Criterion;
  readonly list: readonly Criterion[];
}

/** Nothing where a number is used twice or out of order, or a file is in conflict: citations could not follow. */
export function findItem(spec: Spec, offset: number): Item | undefined {
  const { body, criteria, files } = spec;
  if (!body || !spec.supports('positions') || files.some((file) => !file.isReadable))
    return undefined;
  const criterion = criteria.all.find(
    ({ span }) => span.start <= offset && offset <= lineAround(body.text, span.end).end,
  );
  if (!criterion) return undefined;
  const list = criteria.all.filter(({ id }) => leadOf(id) === leadOf(criterion.id));
  const rises = list.every(({ id }, at) => numberOf(id) > numberOf(list[at - 1]?.id ?? '-1'));
  return rises ? { spec, body, criterion, list } : undefined;
}

const leadOf = (id: string) => id.slice(0, id.lastIndexOf('.') + 1);
const numberOf = (id: string) => Number(id.slice(id.lastIndexOf('.') + 1));

/** A citation that dangles moves on too, or the longer list would give it a meaning. */
export function planInsert(item: Item, history: History, where: 'above' | 'below'): FileEdit[] {
  const { body, criterion, list } = item;
  const { text } = body;
  const { id, idSpan, span } = criterion;
  const step = where === 'above' ? 0 : 1;
  const [mark = '. '] = /^[.)．、]?[^\S\r\n]*/.exec(text.slice(idSpan.end, span.end)) ?? [];
  const number = shifted(slice(text, idSpan), step);
  const line = `${text.slice(span.start, idSpan.start)}${number}${mark.replace(/^[.)]$/, '$& ')}${PLACEHOLDER}`;
  const isSpaced = /\n[ \t]*\r?\n/.test(text.slice(list[0]?.span.end, list[1]?.span.start ?? 0));
  const gap = isSpaced ? '\n\n' : '\n';
  const edit =
    where === 'above'
      ? insert(span.start, line + gap)
      : insert(lineAround(text, span.end).end, gap + line);
  return renumber(item, history, edit, (each) =>
    leadOf(each) === leadOf(id) && numberOf(each) >= numberOf(id) + step ? shifted(each, 1) : each,
  );
}

/** Its own citations are taken out, since its number goes to the next criterion. */
export function planDelete(item: Item, history: History): FileEdit[] {
  const { body, criterion, list } = item;
  const later = new Set(list.slice(list.indexOf(criterion) + 1).map(({ id }) => id));
  const lines = wholeLines(body.text, criterion.span);
  const next = list[list.indexOf(criterion) + 1]?.span.start ?? lines.end;
  const end = body.text.slice(lines.end, next).trim() === '' ? next : lines.end;
  return renumber(item, history, replace({ ...lines, end }, ''), (id) =>
    id === criterion.id ? undefined : later.has(id) ? shifted(id, -1) : id,
  );
}

function renumber(
  { spec, body, list }: Item,
  history: History,
  edit: TextEdit,
  idOf: (id: string) => string | undefined,
): FileEdit[] {
  const labels = list.flatMap(({ id, idSpan }) => {
    const now = idOf(id) ?? id;
    const label = shifted(slice(body.text, idSpan), numberOf(now) - numberOf(id));
    return now === id ? [] : [replace(idSpan, label)];
  });
  const { behind } = notesOf(spec, history);
  const cited = passagesOf(spec).flatMap((passage, index) => {
    const meanings = behind?.[index];
    // One that is behind already speaks of another list. It stays as it is, and stays reported.
    if (meanings?.flat().some(({ id, now }) => now !== id && (now ?? spec.criteria.byId.has(id))))
      return [];
    const wanted = passage.citations.flatMap((citation) =>
      citation.ids.every((id) => idOf(id) === id)
        ? []
        : [[citation, unique(citation.ids.flatMap((id) => idOf(id) ?? []))] as const],
    );
    return recite(passage, new Map(wanted)).map((each) => [passage.file, each] as const);
  });
  return changesFrom([...[edit, ...labels].map((each) => [body, each] as const), ...cited]);
}
