import type { ProofState } from './proof';

interface Look {
  /** The id of one of VS Code's icons. */
  readonly icon: string;
  readonly tone?: 'good' | 'bad' | 'warning';
  /** For where there are no icons. */
  readonly mark: string;
}

/** Only `passing` is green, or has a tick. `claimed` is no fault, so it has no warning's colour either. */
export const PROOF_LOOKS: Readonly<Record<ProofState, Look>> = {
  none: { mark: '', icon: 'circle-large-outline' },
  claimed: { mark: '○', icon: 'unverified' },
  passing: { mark: '✓', icon: 'pass-filled', tone: 'good' },
  failing: { mark: '✗', icon: 'error', tone: 'bad' },
  stale: { mark: '↻', icon: 'history', tone: 'warning' },
};

/** Empty for `none`, which the criterion's state already tells. */
export const proofLabel = (proof: ProofState): string =>
  proof === 'none' ? '' : `${PROOF_LOOKS[proof].mark} ${proof}`;
