import { MAX_LISTED, type ListedPr } from '../../host/gh';
import type { Spec } from '../../specs/project';

/** A pull request that land may look at. */
export interface Candidate {
  /** What the verdict calls it, until its specs are known. */
  readonly name: string;
  /** `named` by the user, found by a spec's `branch`, or `resumed` in case it has merged. */
  readonly by: 'named' | 'branch' | 'resumed';
  /** The specs that the work tree knows to be finished on its branch. */
  readonly known: readonly Spec[];
  /** Nothing if it has none. Text says why a person must choose. */
  readonly findPr: () => Promise<{ number: number; url?: string } | string | undefined>;
}

/** The one pull request of a branch that land may look at. Text says why a person must choose. */
export function choosePr<Pr extends Pick<ListedPr, 'state' | 'url' | 'mergedAt'>>(
  prs: readonly Pr[],
): Pr | string | undefined {
  if (prs.length >= MAX_LISTED) return `its branch has ${MAX_LISTED} or more pull requests`;
  const [open, second] = prs.filter(({ state }) => state === 'OPEN');
  const merged = prs
    .filter(({ state }) => state === 'MERGED')
    .toSorted((a, b) => (a.mergedAt ?? '').localeCompare(b.mergedAt ?? ''))
    .at(-1);
  if (open && second) return `${open.url} and ${second.url} are both open`;
  if (open && merged) return `${open.url} is open on the branch of the merged ${merged.url}`;
  return open ?? merged;
}
