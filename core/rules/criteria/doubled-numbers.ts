import { groupBy } from '../../base/collections';
import { replace } from '../../base/edits';
import { findAll, slice, spanAt } from '../../base/text';
import type { Criterion, Group } from '../../specs/criteria/criterion';
import { nextUnusedId, writeLastNumber } from '../../specs/numbered-ids';
import type { SourceFile } from '../../workspace/source-file';
import type { Fix, Report, SpecContext } from '../engine/rule';

type Numbered = Criterion | Group;

/** What `rid-duplicate` finds in a format that cites by number. */
export function* doubledNumbers(context: SpecContext): Iterable<Report> {
  const { spec, body } = context;
  if (!body) return;
  const groups = repeatsIn(spec.groups);
  // A doubled heading doubles each id under it, and is one fault.
  const under = new Set(groups.flatMap(({ later }) => later.criteria));
  const criteria = repeatsIn(spec.criteria.all.filter((each) => !under.has(each)));
  for (const { first, later } of [...groups, ...criteria]) {
    const line = body.lines.positionAt(first.idSpan.start).line + 1;
    yield {
      file: body,
      span: later.idSpan,
      message: `${later.id} is also defined on line ${line}, so a citation could mean either. Give one of them an unused number.`,
      related: [{ file: body, span: first.idSpan, message: `The other ${later.id}` }],
      fixes: () => [
        ...giveUnused(context, body, later, 'it'),
        ...giveUnused(context, body, first, `the one on line ${line}`),
      ],
    };
  }
}

const repeatsIn = <T extends Numbered>(all: readonly T[]) =>
  [...groupBy(all, ({ id }) => id).values()].flatMap(([first, ...rest]) =>
    first ? rest.map((later) => ({ first, later })) : [],
  );

function giveUnused(context: SpecContext, body: SourceFile, item: Numbered, name: string): Fix[] {
  const { spec, history } = context;
  const links = (spec.supports('standalone') ? [spec] : spec.project.specs)
    .flatMap((each) => (each.dialect === spec.dialect ? each.links : []))
    .filter((link) => link.spec === spec);
  const used = [...spec.groups, ...spec.criteria.all, ...links].map(({ id }) => id);
  // A citation of 4.1 keeps 4 from being given out.
  const id = nextUnusedId(item.id, [...used, ...used.map((each) => each.replace(/\..*/, ''))]);
  if (!id || !/\d/.test(slice(body.text, item.idSpan))) return [];
  const isCited =
    links.some((link) => link.from !== undefined || `${link.id}.`.startsWith(`${item.id}.`)) ||
    (history.citingFiles?.(spec).length ?? 0) > 0;
  const edits = [writeLastNumber(body.text, item.idSpan, id), ...innerIds(body, item, id)];
  return [
    {
      title: `Give ${name} the next unused number, ${id}`,
      // Markdown shows a list's items in order, whatever numbers are typed.
      safe: !isCited && !spec.supports('positions'),
      changes: [body.edit(edits)],
    },
  ];
}

/** The items and subheadings of a group that spell out its number, as in `2.1`. */
function innerIds({ text }: SourceFile, item: Numbered, id: string) {
  if (!('criteria' in item)) return [];
  const items = item.criteria.map(({ idSpan }) => idSpan.start);
  const headings = findAll(slice(text, item.span), /^#{1,6}[ \t]+(?=\d)/gm).map(
    ({ 0: marks, index }) => item.span.start + index + marks.length,
  );
  return [...items, ...headings]
    .filter((start) => start > item.idSpan.end && text.startsWith(`${item.id}.`, start))
    .filter((start) => /\d/.test(text.charAt(start + item.id.length + 1)))
    .map((start) => replace(spanAt(start, item.id.length), id));
}
