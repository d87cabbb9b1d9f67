import { findCycle } from '../../knowledge/cycles';
import { questionId } from '../../specs/questions/questions';
import type { Candidate } from './decisions';

export type TriageClass =
  'needs-spec' | 'dep-unsatisfied' | 'workable' | 'ready-but-thin' | 'needs-human';

export interface BacklogItem extends Candidate {
  readonly criteria: number;
}

export interface TriageQuestion {
  readonly reason: string;
  readonly slug: string;
  readonly text: string;
}

export interface Triaged {
  readonly class: TriageClass;
  readonly why: string;
  readonly questions: readonly TriageQuestion[];
}

export interface Backlog {
  /** The open specs that each open spec waits for. */
  readonly blockersOf: (id: string) => readonly string[];
  readonly isParked: (id: string) => boolean;
}

/** For an issue that is marked ready and has no spec. */
export const NEEDS_SPEC: TriageQuestion = {
  reason: 'needs-spec',
  slug: 'spec',
  text: 'This issue is marked ready but has no spec. Will you write one?',
};

/** All of triage that needs no judgement. An agent may still find that a `workable` spec is not. */
export function triage(item: BacklogItem, { blockersOf, isParked }: Backlog): Triaged {
  const asking = (name: TriageClass, why: string, reason: string, slug: string, text: string) => ({
    class: name,
    why,
    questions: [{ reason, slug, text }],
  });
  const cycle = findCycle(item.id, blockersOf);
  if (cycle)
    return asking(
      'needs-human',
      'its dependencies form a cycle',
      'dep-cycle',
      cycle.toSorted().join().slice(0, 256),
      `These wait for each other: ${cycle.join(', ')}. Which dependency should be removed?`,
    );
  const parked = item.blockers.find(isParked);
  if (parked)
    return asking(
      'dep-unsatisfied',
      `blocked by ${parked}`,
      'dep-parked',
      parked,
      `This waits for ${parked}, which has an open question. Will you answer that, or drop the dependency?`,
    );
  if (item.blockers.length > 0)
    return {
      class: 'dep-unsatisfied',
      why: `blocked by ${item.blockers.join(', ')}`,
      questions: [],
    };
  if (item.criteria === 0)
    return asking(
      'ready-but-thin',
      'it has no criteria',
      'thin',
      'criteria',
      'What must be true when this is done? Add acceptance criteria.',
    );
  return { class: 'workable', why: 'it has criteria, and waits for nothing', questions: [] };
}

/** The wording is not in it, so asking in other words adds no second question. */
export const triageQuestionId = (subject: string, { reason, slug }: TriageQuestion): string =>
  questionId(subject, 'triage', reason, slug);
