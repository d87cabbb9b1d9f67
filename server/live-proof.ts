import type { Facts } from '../core/evidence/established/facts';
import type { Git } from '../core/host/git';
import type { Spec } from '../core/specs/project';
import { loadProofFacts } from '../core/trace/proof/load-facts';
import { NO_PROOF_FACTS, type ProofFacts } from '../core/trace/proof/proof';
import type { LiveEvidence } from './live-evidence';

interface Owner {
  readonly git: Git | undefined;
  readonly evidence: LiveEvidence;
  established(): Promise<Facts | undefined>;
}

/** What `proofOf` needs. A closed spec's facts are loaded only when it is shown, and again whenever the evidence is. */
export class LiveProof {
  private readonly ofClosed = new WeakMap<object, Map<string, Promise<ProofFacts>>>();

  constructor(private readonly live: Owner) {}

  /** For every open spec, and for these. */
  async facts(specs: readonly Spec[]): Promise<ProofFacts> {
    const closed = specs.filter(({ done }) => done);
    const [established, more] = await Promise.all([this.live.established(), this.load(closed)]);
    const open = established?.proof ?? NO_PROOF_FACTS;
    return {
      committed: new Map([...open.committed, ...more.committed]),
      problems: new Map([...open.problems, ...more.problems]),
      later: new Map([...open.later, ...more.later]),
    };
  }

  private async load(specs: readonly Spec[]): Promise<ProofFacts> {
    if (!specs[0]) return NO_PROOF_FACTS;
    const key = this.live.evidence.facts();
    const known = this.ofClosed.get(key) ?? new Map<string, Promise<ProofFacts>>();
    const ids = specs.map(({ id }) => id).join(' ');
    const facts = known.get(ids) ?? loadProofFacts(specs[0].project, this.live.git, specs);
    this.ofClosed.set(key, known.set(ids, facts));
    return facts;
  }
}
