import { groupBy } from '../../base/collections';
import { replace } from '../../base/edits';
import { excerpt } from '../../base/prose';
import type { History } from '../../specs/freeze/history';
import { isDangling } from '../../specs/links';
import { staleLinks } from '../../specs/moves/stale';
import { findNearest, lastNumberOf, shapeOf, stemOf } from '../../specs/numbered-ids';
import type { Link, Spec } from '../../specs/project';
import { headOf } from '../engine/files';
import type { Fix, Report } from '../engine/rule';

/** What `satisfies-unknown` finds in a format that cites by number. */
export function* danglingLinks(spec: Spec, history: History): Iterable<Report> {
  const stale = staleLinks(spec, history);
  // Where no criterion can be read, `layout-unknown` says so once.
  const dangling = spec.links.filter(
    (link) =>
      !link.isLoose && link.spec.criteria.all.length > 0 && isDangling(link) && !stale.has(link),
  );
  const faults = groupBy(dangling, (link) =>
    namesGroup(link) ? `${link.file.path} ${link.spec.id} ${link.id}` : link,
  );
  for (const [link, ...others] of faults.values()) {
    const body = link?.spec.body;
    if (!link || !body) continue;
    const last = lastOfList(link);
    const count = others.length > 0 ? ` It is cited ${others.length + 1} times in this file.` : '';
    yield {
      file: link.file,
      span: link.span,
      // No work is handed out from a design.
      severity: link.task ? 'error' : 'warning',
      message: `${link.spec.id} has no ${link.id}${last ? `: that list ends at ${last.id}` : ''}.${count} Cite an id that exists, or remove the citation.`,
      related: [
        last
          ? { file: body, span: last.idSpan, message: 'The end of that list' }
          : { file: body, span: headOf(body), message: 'The criteria of this spec' },
        ...others.map(({ file, span }) => ({ file, span, message: 'Also cited here' })),
      ],
      fixes: () => useNearest(link, others),
    };
  }
}

/** A missing story is one fault, however many tasks carry its tag. */
function namesGroup({ id, spec }: Link): boolean {
  const { groups, prefixes } = spec.derive(kindsOfId);
  return groups.has(shapeOf(id)) || !prefixes.has(prefixOf(id));
}

const prefixOf = (id: string) => /^\D*/.exec(id)?.[0];

const kindsOfId = ({ groups, criteria }: Spec) => ({
  groups: new Set(groups.map(({ id }) => shapeOf(id))),
  prefixes: new Set(criteria.all.map(({ id }) => prefixOf(id))),
});

const definedIn = ({ groups, criteria }: Spec) => [
  ...groups.map(({ id, idSpan, title }) => ({ id, idSpan, words: () => title })),
  ...criteria.all.map((each) => ({ id: each.id, idSpan: each.idSpan, words: () => each.text })),
];

const listsOf = (spec: Spec) => groupBy(spec.derive(definedIn), ({ id }) => stemOf(id));

/** Nothing if the id lies in a gap of its list. */
function lastOfList({ id, spec }: Link) {
  const list = spec.derive(listsOf).get(stemOf(id)) ?? [];
  const isBelow = list.every((each) => lastNumberOf(each.id) < lastNumberOf(id));
  return isBelow ? list.at(-1) : undefined;
}

function useNearest(link: Link, others: readonly Link[]): Fix[] {
  const { id, spec, task, file } = link;
  // A range may end on an id that it already covers.
  const isAlone = !link.from && others.length === 0;
  const cited = new Set(isAlone && task?.spec === spec ? task.satisfies : []);
  const all = spec.derive(definedIn);
  const nearest = findNearest(id, all);
  const uncited = findNearest(
    id,
    all.filter((each) => !cited.has(each.id) && stemOf(each.id) === stemOf(nearest?.id ?? '')),
  );
  const chosen = uncited ?? nearest;
  if (!chosen) return [];
  const words = excerpt(chosen.words(), 50);
  return [
    {
      title: `Change to ${chosen.id}${words && `: ${words}`}`,
      safe: false,
      changes: [file.edit([link, ...others].map(({ span }) => replace(span, chosen.id)))],
    },
  ];
}
