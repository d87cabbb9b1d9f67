import { diffArrays } from 'diff';
import { exactKey, looseKey, type Unit } from './units';

export type Side = 'flow' | 'tracker';

export interface Sides {
  /** In the tracker's form. */
  readonly base: readonly Unit[];
  readonly flow: readonly Unit[];
  readonly tracker: readonly Unit[];
}

export interface Merging {
  /** Whether the spec had this very text at the last sync. */
  readonly isUnedited: (unit: Unit) => boolean;
  /** Gives a tracker's text the spec's form. */
  readonly restyle: (unit: Unit) => Unit;
  /** Chooses between two rewrites of the same lines. */
  readonly settle: (flow: readonly Unit[], tracker: readonly Unit[]) => Side;
}

/** What one side put in place of the base's units from `start` up to `end`. */
interface Hunk {
  readonly side: Side;
  readonly start: number;
  readonly end: number;
  readonly units: readonly Unit[];
}

/** Past this many differences, a side counts as rewritten whole. It bounds the time. */
const MAX_EDITS = 2000;

/** Three-way, by unit. The spec's own bytes stay wherever the tracker changed nothing. */
export function mergeUnits({ base, flow, tracker }: Sides, merging: Merging): Unit[] {
  const flowKeys = flow.map((unit) => (merging.isUnedited(unit) ? looseKey(unit) : '\0'));
  const ours = align('flow', base.map(looseKey), flow, flowKeys);
  const theirs = align(
    'tracker',
    base.map(exactKey),
    tracker.map(merging.restyle),
    tracker.map(exactKey),
  );

  function apply(start: number, end: number, hunks: readonly Hunk[]): Unit[] {
    const units: Unit[] = [];
    let at = start;
    const copyUpTo = (stop: number) => {
      for (; at < stop; at++) {
        const unit = ours.kept.get(at) ?? theirs.kept.get(at);
        if (unit) units.push(unit);
      }
    };
    for (const hunk of hunks) {
      copyUpTo(hunk.start);
      const replaced = hunk.side === 'tracker' && hunk.end > hunk.start && ours.kept.get(at);
      for (const [index, unit] of hunk.units.entries())
        units.push(replaced && index === 0 ? { ...unit, lead: replaced.lead } : unit);
      at = Math.max(at, hunk.end);
    }
    copyUpTo(end);
    return units;
  }

  const merged: Unit[][] = [];
  let at = 0;
  for (const cluster of clustersOf([...ours.hunks, ...theirs.hunks])) {
    const start = cluster[0]?.start ?? at;
    const end = Math.max(...cluster.map((hunk) => hunk.end));
    const chosen = choose(cluster, (side) => apply(start, end, of(cluster, side)), merging);
    merged.push(apply(at, start, []), apply(start, end, chosen));
    at = end;
  }
  return withGaps([...merged.flat(), ...apply(at, base.length, [])], ours.kept, theirs);
}

const of = (hunks: readonly Hunk[], side: Side) => hunks.filter((hunk) => hunk.side === side);
const addedBy = (hunks: readonly Hunk[]) => hunks.flatMap(({ units }) => units.map(looseKey));

/** The hunks to apply, of some that touch each other. */
function choose(
  cluster: readonly Hunk[],
  versionOf: (side: Side) => Unit[],
  { settle }: Merging,
): readonly Hunk[] {
  const [ours, theirs] = [of(cluster, 'flow'), of(cluster, 'tracker')];
  const overlaps = ours.some((a) => theirs.some((b) => a.start < b.end && b.start < a.end));
  if (!overlaps) {
    // The same words from both are one addition, as after a push whose reply was lost.
    const known = new Set(addedBy(ours).filter((key) => /[\p{L}\p{N}]/u.test(key)));
    if (addedBy(ours).join() === addedBy(theirs).join())
      for (const key of addedBy(ours)) known.add(key);
    return cluster.map((hunk) =>
      hunk.side === 'flow'
        ? hunk
        : { ...hunk, units: hunk.units.filter((unit) => !known.has(looseKey(unit))) },
    );
  }
  if (addedBy(cluster).length === 0) return cluster;
  if (includes(ours, theirs)) return ours;
  if (includes(theirs, ours)) return theirs;
  return of(cluster, settle(versionOf('flow'), versionOf('tracker')));
}

/** One side did all that the other did. */
function includes(more: readonly Hunk[], less: readonly Hunk[]): boolean {
  const added = new Set(addedBy(more));
  return less.every(
    (hunk) =>
      hunk.units.length > 0 &&
      hunk.units.every((unit) => added.has(looseKey(unit))) &&
      more.some(({ start, end }) => start <= hunk.start && hunk.end <= end),
  );
}

function align(side: Side, baseKeys: string[], units: readonly Unit[], keys: string[]) {
  const changes = diffArrays(baseKeys, keys, { maxEditLength: MAX_EDITS }) ?? [
    { removed: true, added: false, count: baseKeys.length },
    { removed: false, added: true, count: keys.length },
  ];
  const hunks: Hunk[] = [];
  const kept = new Map<number, Unit>();
  let [at, own] = [0, 0];
  for (const { added, removed, count } of changes) {
    const taken = removed ? [] : units.slice(own, (own += count));
    const start = at;
    if (!added) at += count;
    if (!added && !removed) taken.forEach((unit, index) => kept.set(start + index, unit));
    else {
      const begun = hunks.at(-1)?.end === start ? hunks.pop() : undefined;
      hunks.push({
        side,
        start: begun?.start ?? start,
        end: at,
        units: [...(begun?.units ?? []), ...taken],
      });
    }
  }
  return { hunks, kept };
}

function clustersOf(hunks: readonly Hunk[]): Hunk[][] {
  const clusters: Hunk[][] = [];
  let end = -1;
  for (const hunk of hunks.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (hunk.start > end) clusters.push([]);
    clusters.at(-1)?.push(hunk);
    end = Math.max(end, hunk.end);
  }
  return clusters;
}

/** A paragraph from the tracker keeps the blank line beneath it, or it would run into the next. */
function withGaps(
  merged: readonly Unit[],
  ours: ReadonlyMap<number, Unit>,
  theirs: ReturnType<typeof align>,
): Unit[] {
  const gaps = new Map(
    theirs.hunks
      .filter(({ units }) => units.length > 0)
      .map(({ end }) => [ours.get(end), theirs.kept.get(end)?.lead]),
  );
  return merged.map((unit) => (unit.lead === '' ? { ...unit, lead: gaps.get(unit) ?? '' } : unit));
}
