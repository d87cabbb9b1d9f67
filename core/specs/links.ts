import { groupBy } from '../base/collections';
import type { Criterion, Group } from './criteria/criterion';
import type { Link, Spec } from './project';

/** The id of a link that cites every criterion of its spec. */
export const EVERYTHING = '*';

export const findGroup = (spec: Spec, id: string): Group | undefined =>
  spec.derive(groupsById).get(id);

const groupsById = ({ groups }: Spec) =>
  new Map(groups.toReversed().map((each) => [each.id, each]));

/** Its spec has nothing with that id. */
export const isDangling = ({ id, spec }: Link): boolean =>
  id !== EVERYTHING &&
  !spec.criteria.byId.has(id) &&
  !findGroup(spec, id) &&
  !spec.derive(subgroups).has(id);

/** `4.1` names 4.1.1 and 4.1.2. */
const subgroups = ({ criteria }: Spec) =>
  groupBy(
    criteria.all.filter(({ id }) => /^\d+\.\d+\.\d+$/.test(id)),
    ({ id }) => id.slice(0, id.lastIndexOf('.')),
  );

/** One criterion, a group's, or those of the range that the link ends. */
export function criteriaCitedBy(link: Link): readonly Criterion[] {
  const own = criteriaNamed(link);
  const [first] = link.from ? criteriaNamed(link.from) : [];
  const last = own.at(-1);
  if (!first || !last) return own;
  const { all } = link.spec.criteria;
  const between = all.slice(all.indexOf(first), all.indexOf(last) + 1);
  return between.length > 0 ? between : own;
}

function criteriaNamed({ id, spec }: Link): readonly Criterion[] {
  if (id === EVERYTHING) return spec.criteria.all;
  const criterion = spec.criteria.byId.get(id);
  return criterion
    ? [criterion]
    : (findGroup(spec, id)?.criteria ?? spec.derive(subgroups).get(id) ?? []);
}
