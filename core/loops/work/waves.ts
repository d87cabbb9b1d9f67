import path from 'node:path';

export interface Contender {
  readonly id: string;
  /** What it may change. With none, it may change anything. */
  readonly paths: readonly string[];
  readonly after: readonly string[];
}

/**
 * Up to `width` of the runnable tasks, in their order, that cannot touch the same file.
 * `unmerged` tasks have work on another branch, so they keep their paths and hold back their dependents.
 */
export function pickWave<Each extends Contender>(
  runnable: readonly Each[],
  unmerged: readonly Contender[],
  width: number,
): Each[] {
  const wave: Each[] = [];
  for (const task of runnable) {
    const isFree = [...unmerged, ...wave].every(
      (other) => !task.after.includes(other.id) && areDisjoint(task.paths, other.paths),
    );
    if (isFree && wave.length < width) wave.push(task);
  }
  return wave;
}

/** True only if no file can match both lists. In doubt it is false. */
export const areDisjoint = (ours: readonly string[], theirs: readonly string[]): boolean =>
  ours.length > 0 &&
  theirs.length > 0 &&
  ours.every((one) => theirs.every((other) => diverge(segmentsOf(one), segmentsOf(other))));

/** The leading segments that each stand for one name. Case is folded, as some file systems fold it. */
function segmentsOf(glob: string): string[] {
  if (glob.includes('::')) return [];
  const segments = path.posix
    .normalize(glob.trim().replaceAll('\\', '/'))
    .normalize('NFC')
    .toLowerCase()
    .split('/')
    .filter((segment) => segment !== '' && segment !== '.');
  const open = segments.findIndex((segment) => /\*\*|\{/.test(segment));
  return open === -1 ? segments : segments.slice(0, open);
}

/** A path that runs out may be a folder that holds the other. */
const diverge = (ours: readonly string[], theirs: readonly string[]) =>
  ours.some((one, index) => {
    const other = theirs[index];
    return other !== undefined && !mayMatch(one, other);
  });

function mayMatch(one: string, other: string): boolean {
  const [ours, theirs] = [one.split(/[*?]/), other.split(/[*?]/)];
  if (ours.length === 1 && theirs.length === 1) return one === other;
  const [start = '', otherStart = ''] = [ours[0], theirs[0]];
  const [end = '', otherEnd = ''] = [ours.at(-1), theirs.at(-1)];
  return (
    (start.startsWith(otherStart) || otherStart.startsWith(start)) &&
    (end.endsWith(otherEnd) || otherEnd.endsWith(end))
  );
}
