import { MAX_LISTED, type ListedPr } from '../../host/gh';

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
