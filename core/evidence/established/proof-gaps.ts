import { sha256 } from '../../base/digest';
import { coverageOf } from '../../specs/coverage';
import type { Spec } from '../../specs/project';
import { mayFail } from '../../trace/proof/failures';
import { proofOf, type ProofFacts } from '../../trace/proof/proof';
import type { Gap } from './gap';

/** Each failing criterion, and where the project asks for it, each that is not passing. */
export function proofGaps(spec: Spec, facts: ProofFacts | undefined): Gap[] {
  const isRequired = spec.project.settings.prove.require;
  if (!facts || !mayHaveProofGaps(spec)) return [];
  const run = `"specrill prove ${spec.id}"`;
  return coverageOf(spec).flatMap(({ criterion, state }): Gap[] => {
    const { id } = criterion;
    const { proof, reason, tests } = proofOf(spec, criterion, facts);
    const gap = { kind: 'proof', criterion: id } as const;
    if (proof === 'failing') {
      const failed = tests.flatMap(({ name, outcome }) => (outcome === 'failed' ? name : []));
      const key = `failing ${id} ${sha256(failed.sort().join()).slice(0, 12)}`;
      const text = `${id} is failing: ${reason}`;
      return [{ ...gap, evidence: 'contrary', text, next: `Fix that, then run ${run}.`, key }];
    }
    if (!isRequired || proof === 'passing' || state === 'retired') return [];
    return [
      {
        ...gap,
        evidence: 'missing',
        text: `${id} is not passing. ${reason}`,
        next: proof === 'stale' ? `Run ${run}.` : `Cite ${id} in a test, then run ${run}.`,
        key: `proof ${id}`,
      },
    ];
  });
}

export const mayHaveProofGaps = (spec: Spec): boolean =>
  spec.project.settings.prove.require || mayFail(spec);
