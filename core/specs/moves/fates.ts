import { groupBy, maxBy } from '../../base/collections';
import { matcher, pairCriteria } from '../freeze/pairing';
import { findGroup } from '../links';
import type { Spec } from '../project';
import type { Meant } from './past';

/** The text of a criterion, or the title of a group. */
export const textOf = (spec: Spec, id: string): string | undefined =>
  spec.criteria.byId.get(id)?.text ?? findGroup(spec, id)?.title;

/** Ids and words, without the tombstones that only `.flow/` has. */
export const listOf = ({ criteria }: Spec): { id: string; text: string; retired: false }[] =>
  criteria.all.map(({ id, text }) => ({ id, text, retired: false }));

interface Fate {
  readonly id: string;
  readonly exact: boolean;
}

/** A text that returns under its number must be this like the one that was deleted. */
const RETURNED = 0.5;

/** Carries what a citation means in `before` over to `after`. */
export function follower(before: Spec, after: Spec, commit?: string): (meant: Meant) => Meant {
  if (before.body?.text === after.body?.text) return (meant) => meant;
  const match = matcher();
  const list = listOf(after);
  const pairs = pairCriteria(listOf(before), list, match);
  const fates = new Map<string, Fate>();
  for (const [id, [first, ...others]] of groupBy(pairs, ({ frozen }) => frozen.id)) {
    if (!first) continue;
    // A citation of a number that was defined twice may have meant either.
    const isShared = others.length > 0;
    const stays = isShared && [first, ...others].some(({ now }) => now.id === id);
    fates.set(id, { id: stays ? id : first.now.id, exact: first.exact && !isShared });
  }
  const recognised = pairs.filter(({ frozen, now }) => match(frozen, now) >= RETURNED);
  const moves = new Map(recognised.map(({ frozen, now }) => [frozen.id, now.id]));
  for (const [id, fate] of followGroups(before, after, moves)) fates.set(id, fate);

  const taken = new Set(recognised.map(({ now }) => now));
  const findReturned = ({ id, text }: Meant): Fate | undefined => {
    const free = list.filter((now) => !taken.has(now));
    const same = free.find((now) => now.text === text);
    if (same) return { id: same.id, exact: true };
    const isBack =
      findGroup(after, id)?.title === text ||
      free.some((now) => now.id === id && match({ text }, now) >= RETURNED);
    return isBack ? { id, exact: false } : undefined;
  };
  return (meant) => {
    const fate = meant.now === undefined ? findReturned(meant) : fates.get(meant.now);
    if (fate?.id === meant.now) return meant;
    const isGuess = meant.isGuess === true || fate?.exact === false;
    return { ...meant, now: fate?.id, since: meant.since ?? commit, isGuess };
  };
}

/** A group stays while any of its criteria does, or its title. Else it goes where most of them went. */
function followGroups(before: Spec, after: Spec, moves: ReadonlyMap<string, string>) {
  const homes = new Map(
    after.groups.flatMap(({ id, criteria }) => criteria.map((each) => [each.id, id] as const)),
  );
  const fates = new Map<string, Fate>();
  for (const { id, title, criteria } of before.groups) {
    const went = criteria.flatMap((each) => homes.get(moves.get(each.id) ?? '') ?? []);
    const most = maxBy(groupBy(went, (home) => home).values(), ({ length }) => length) ?? [];
    if (went.includes(id) || (title !== '' && findGroup(after, id)?.title === title))
      fates.set(id, { id, exact: true });
    else if (most[0] && most.length * 2 >= criteria.length)
      fates.set(id, { id: most[0], exact: most.length === criteria.length });
  }
  const claimed = new Set([...fates.values()].map(({ id }) => id));
  for (const { id } of before.groups)
    if (!fates.has(id) && !claimed.has(id) && findGroup(after, id))
      fates.set(id, { id, exact: false });
  return fates;
}
