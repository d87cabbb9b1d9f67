import type { Slot } from '../tracker';
import type { Side } from './unit-merge';

export type PrEvidence = 'merged' | 'open' | 'closed-unmerged' | 'ambiguous' | 'none' | 'unknown';

export interface StatusFacts {
  readonly evidence: PrEvidence;
  readonly specDone: boolean;
  /** It was closed without being finished. */
  readonly retired?: boolean;
  /** Its completion review shipped or was excused, or none is asked for. */
  readonly reviewed: boolean;
  readonly tasks: 'none' | 'todo' | 'begun' | 'finished';
  /** The last sync saw the issue unfinished too, so nobody has reopened it. */
  readonly wasUnfinished?: boolean;
}

export type FlowSlot = Exclude<Slot, 'cancelled'>;

export type StatusStep =
  | { readonly do: 'nothing'; readonly note?: string }
  | { readonly do: 'write'; readonly slot: FlowSlot }
  | { readonly do: 'ask'; readonly why: string };

/** A draft counts as open, since the loops open only drafts. One that is open outranks an earlier merge. */
export function evidenceOf(states: readonly ('OPEN' | 'CLOSED' | 'MERGED')[]): PrEvidence {
  if (states.includes('MERGED')) return states.includes('OPEN') ? 'open' : 'merged';
  if (states.includes('OPEN')) return states.includes('CLOSED') ? 'ambiguous' : 'open';
  return states.length > 0 ? 'closed-unmerged' : 'none';
}

export function flowSlotOf({ evidence, specDone, reviewed, tasks }: StatusFacts): FlowSlot {
  if (evidence === 'merged' && specDone && reviewed) return 'done';
  if (evidence === 'merged' || evidence === 'open' || specDone) return 'in_review';
  if (tasks === 'none') return 'backlog';
  return tasks === 'todo' ? 'todo' : 'in_progress';
}

const NOTHING = { do: 'nothing' } as const;
const RETIRED = { ...NOTHING, note: 'It is retired, so its issue can be cancelled.' };
const TO_CLOSE = { ...NOTHING, note: 'Its issue is done, so the spec can be closed.' };
const ask = (why: string) => ({ do: 'ask', why }) as const;

/**
 * The issue only moves forward by itself, and nothing here closes a spec. `chosen` is a person's
 * answer to an earlier question, and `tiebreak` the configured one.
 */
export function statusStep(
  facts: StatusFacts,
  theirs: Slot | undefined,
  { chosen, tiebreak }: { chosen?: Side | undefined; tiebreak?: Side | undefined },
): StatusStep {
  const step = automaticStep(facts, theirs, tiebreak === 'flow');
  if (step.do !== 'ask' || chosen !== 'flow' || facts.retired) return step;
  return { do: 'write', slot: facts.specDone ? 'done' : flowSlotOf(facts) };
}

function automaticStep(
  facts: StatusFacts,
  theirs: Slot | undefined,
  flowWins: boolean,
): StatusStep {
  const { evidence, specDone } = facts;
  const ours = flowSlotOf(facts);
  const write = { do: 'write', slot: ours } as const;
  if (theirs === undefined) return ask('its issue has two status labels');
  // Whether a retired spec's issue is done or cancelled is for a person to say.
  if (facts.retired) return theirs === 'done' || theirs === 'cancelled' ? NOTHING : RETIRED;
  if (theirs === ours) return NOTHING;
  if (theirs === 'cancelled') return ask('its issue was cancelled');
  if (theirs === 'done') {
    if (specDone) return NOTHING;
    if (isAwaitingClose(facts)) return TO_CLOSE;
    return flowWins && ours === 'in_progress'
      ? write
      : ask('its issue is done, and the spec is open');
  }
  if (ours === 'done' && theirs === 'in_progress' && !flowWins && !facts.wasUnfinished)
    return ask('the spec is done, and its issue is in progress');
  if (ours === 'in_review' && evidence !== 'open' && evidence !== 'merged')
    return evidence === 'none' ? NOTHING : ask(`the spec is done, and ${UNPROVEN[evidence]}`);
  const rank = (slot: Slot) => ['in_progress', 'in_review', 'done'].indexOf(slot);
  return rank(ours) > rank(theirs) ? write : NOTHING;
}

/** A merge closes the issue before anyone closes the spec. `gh` cannot see a merge on another forge. */
const isAwaitingClose = ({ evidence, tasks }: StatusFacts) =>
  tasks === 'finished'
    ? evidence === 'merged' || evidence === 'unknown'
    : tasks === 'none' && evidence === 'merged';

const UNPROVEN = {
  'closed-unmerged': 'its pull request was closed without a merge',
  ambiguous: 'it has both an open and a closed pull request',
  unknown: 'gh could not say whether it was merged',
};
