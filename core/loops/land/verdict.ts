const WORST_FIRST = [
  'NEEDS_HUMAN',
  'BLOCKED',
  'FIXING_CI',
  'RESOLVING',
  'AWAITING_REVIEW',
  'QUEUED',
  'RELEASED',
  'MERGED',
  'NO_WORK',
] as const;
export type LandVerdict = (typeof WORST_FIRST)[number];

/** How a tick ended for one pull request. */
export interface PrVerdict {
  readonly verdict: LandVerdict;
  readonly why: string;
}

export const prNeedsHuman = (why: string): PrVerdict => ({ verdict: 'NEEDS_HUMAN', why });

export const MOVED: PrVerdict = {
  verdict: 'RESOLVING',
  why: 'it has new commits since it was checked',
};

/** Equals keep their order. */
export const worstFirst = <T extends PrVerdict>(results: readonly T[]): T[] =>
  results.toSorted((a, b) => WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict));

/** Time alone can change it. */
export const isWaiting = ({ verdict }: PrVerdict): boolean =>
  ['FIXING_CI', 'RESOLVING', 'AWAITING_REVIEW', 'QUEUED'].includes(verdict);
