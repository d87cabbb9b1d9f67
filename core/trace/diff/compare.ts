import { haveSameWords, wordsIn } from '../../specs/changed/words';
import { unnumberedOf } from '../../specs/criteria/unnumbered';
import { freezeCriterion } from '../../specs/freeze/baseline';
import { MAX_COMPARED } from '../../specs/freeze/drift';
import type { Current } from '../../specs/freeze/frozen';
import { matcher, pairCriteria } from '../../specs/freeze/pairing';
import { handleOf } from '../../specs/ids';
import type { Project, Spec } from '../../specs/project';

export interface CriterionDiff {
  /** As it is now, or as it was if it is removed. Null for an unnumbered criterion. */
  readonly id: string | null;
  readonly kind: 'added' | 'removed' | 'reworded' | 'renumbered' | 'retired';
  /** Its text on each side, or null where it has none. */
  readonly before: string | null;
  readonly after: string | null;
  /** Of a renumbered one: the id that it had. */
  readonly from?: string | null;
}

export interface SpecDiff {
  readonly id: string;
  /** The file that holds its criteria, from the root. */
  readonly file: string;
  readonly status: 'added' | 'removed' | 'modified';
  /** The id that it had, if that was another. */
  readonly from?: string;
  /** Why its criteria could not be compared. */
  readonly broken?: string;
  readonly changes: readonly CriterionDiff[];
}

/** The specs whose criteria differ. Those that are gone come last. */
export function compareProjects(before: Project, after: Project): SpecDiff[] {
  const gone = new Set(before.specs.filter(({ id }) => !after.spec(id)));
  const kept = after.specs.flatMap((spec) => {
    const old = before.spec(spec.id) ?? [...gone].find((each) => isRenamed(each, spec));
    if (old) gone.delete(old);
    // What an archived change did shows in the current specs.
    if (spec.done && spec.supports('deltas')) return [];
    return compareSpecs(spec, old, spec);
  });
  return [...kept, ...[...gone].flatMap((spec) => compareSpecs(spec, spec, undefined))];
}

function compareSpecs(spec: Spec, old: Spec | undefined, now: Spec | undefined): SpecDiff[] {
  const { id, body } = spec;
  const [was, is] = [textsOf(old), textsOf(now)];
  if (was.length === is.length && was.every((file, at) => file === is[at])) return [];
  const [first] = spec.supports('records') ? [] : spec.criteria.all;
  const head = {
    id,
    file: ((first && spec.placeOf(first)?.file) ?? body ?? old?.body)?.path ?? '',
    status: old ? (now ? 'modified' : 'removed') : 'added',
    ...(old && old.id !== id && { from: old.id }),
  } as const;
  const unreadable = [now, old].find((spec) => spec?.body?.isReadable === false);
  if (unreadable) {
    const where = unreadable === now ? '' : ' at the base';
    return [
      { ...head, broken: `its text cannot be read${where}, or has a merge conflict`, changes: [] },
    ];
  }
  const changes = compareSpecCriteria(old, now);
  return changes.length > 0 ? [{ ...head, changes }] : [];
}

export const compareSpecCriteria = (
  old: Spec | undefined,
  now: Spec | undefined,
): CriterionDiff[] => compareCriteria(entriesOf(old, 'old'), entriesOf(now, 'new'));

/** The files that may hold its criteria. */
const textsOf = (spec: Spec | undefined) =>
  spec && !spec.supports('records') ? spec.files : [spec?.body];

/** A new title keeps the number, and a new number keeps the criteria. */
function isRenamed(old: Spec, now: Spec): boolean {
  if (old.dialect !== now.dialect || old.isCurrent !== now.isCurrent) return false;
  if (now.supports('records') && handleOf(old.id) === handleOf(now.id)) return true;
  const words = new Set(entriesOf(now, 'new').map(({ text }) => wordsIn(text)));
  const entries = entriesOf(old, 'old');
  return 2 * entries.filter(({ text }) => words.has(wordsIn(text))).length > entries.length;
}

interface Entry extends Current {
  readonly shown: string | null;
}

/** An unnumbered criterion gets an id that nothing on the other side has, so only its words pair it. */
function entriesOf(spec: Spec | undefined, side: 'old' | 'new'): Entry[] {
  const unused = side === 'old' ? 100_000 : 200_000;
  return [
    ...(spec?.criteria.all ?? []).map(({ id, text, retired }) => ({
      id,
      shown: id,
      text,
      retired,
    })),
    ...unnumberedOf(spec?.supports('records') ? spec.body : undefined).map(({ text }, index) => ({
      id: `R${unused + index}`,
      shown: null,
      text,
      retired: false,
    })),
  ];
}

function compareCriteria(before: readonly Entry[], after: readonly Entry[]): CriterionDiff[] {
  const entries = new Map(before.map((entry) => [freezeCriterion(entry), entry]));
  // Likeness is quadratic, so a huge list is paired by ids and equal texts alone.
  const byId = new Map(before.map((entry) => [entry.id, entry]));
  const formerOf = new Map(
    Math.max(before.length, after.length) > MAX_COMPARED
      ? after.map((now) => [now, byId.get(now.id) ?? before.find(({ text }) => text === now.text)])
      : pairCriteria([...entries.keys()], after, matcher()).map(({ frozen, now }) => [
          now,
          entries.get(frozen),
        ]),
  );
  const paired = new Set(formerOf.values());
  return [
    ...after.flatMap((now) => differences(formerOf.get(now), now)),
    ...before
      .filter((old) => !paired.has(old))
      .map((old) => ({ id: old.shown, kind: 'removed', before: old.text, after: null }) as const),
  ];
}

/** One that was both renumbered and reworded has two. */
function differences(old: Entry | undefined, now: Entry): CriterionDiff[] {
  const as = (kind: CriterionDiff['kind']) => ({
    id: now.shown,
    kind,
    before: old?.text ?? null,
    after: now.text,
  });
  if (!old) return [as(now.retired ? 'retired' : 'added')];
  const moved = old.shown === now.shown ? [] : [{ ...as('renumbered'), from: old.shown }];
  if (old.retired !== now.retired)
    return [...moved, now.retired ? as('retired') : { ...as('added'), before: null }];
  return now.retired || haveSameWords(old.text, now.text) ? moved : [...moved, as('reworded')];
}
