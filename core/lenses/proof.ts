import type { Element } from 'hast';
import { h } from 'hastscript';
import { PROOF_LOOKS, proofLabel } from '../trace/proof/looks';
import type { Proof } from '../trace/proof/proof';
import type { Counter } from './page';

export const proofChip = ({ proof, reason }: Proof): Element | null =>
  proof === 'none'
    ? null
    : h(
        'span.chip',
        { className: [PROOF_LOOKS[proof].tone ?? 'muted', proof], title: reason },
        proofLabel(proof),
      );

/** What a reader has to know without a pointer: on paper, or on a phone. */
export const proofNote = ({ proof, reason }: Proof): Element | null =>
  proof === 'failing' || proof === 'stale' ? h('p.note', reason) : null;

/** None until a test has run. */
export function proofCounters(proofs: readonly Proof[]): Counter[] {
  if (proofs.every(({ tests }) => tests.length === 0)) return [];
  const passing = proofs.filter(({ proof }) => proof === 'passing').length;
  const tone = proofs.some(({ proof }) => proof === 'failing') ? 'bad' : undefined;
  return [{ label: 'Criteria passing', value: `${passing}/${proofs.length}`, tone }];
}
