import type { Coverage } from '../../specs/coverage';
import type { Receipt } from '../receipts';

export type GapKind = 'unfinished' | 'work' | 'gates' | 'criteria' | 'proof' | 'finding' | 'review';

/** One reason why a task or a spec is not established. */
export interface Gap {
  readonly kind: GapKind;
  /** Nothing shows that it holds, or something shows that it does not. */
  readonly evidence: 'missing' | 'contrary';
  /** Absent for a gap of the spec itself. */
  readonly task?: string | undefined;
  /** The R-ID, if it is about one. */
  readonly criterion?: string;
  /** The review that it is about, or that made the finding. */
  readonly review?: Receipt['record']['type'];
  /** A sentence, which may hold a user's text. */
  readonly text: string;
  /** A finding's own words. */
  readonly detail?: string;
  /** What to do, as a sentence. */
  readonly next: string;
  /** The same for as long as the facts behind it are. An override names it. */
  readonly key: string;
}

export const isContrary = ({ evidence }: Gap): boolean => evidence === 'contrary';

/** A changed criterion, which its own state shows too. */
export const isChange = (gap: Gap): boolean => gap.kind === 'criteria' && isContrary(gap);

/** A failing criterion, which its proof shows too. */
export const isFailure = (gap: Gap): boolean => gap.kind === 'proof' && isContrary(gap);

/** Whether it stands against this criterion, or against all the work of one of its tasks. */
export const isAbout = (gap: Gap, { criterion, tasks }: Coverage): boolean =>
  gap.criterion ? gap.criterion === criterion.id : tasks.some(({ id }) => id === gap.task);

/** Contrary evidence first. Of that, findings lead. */
export const inOrder = (gaps: readonly Gap[]): Gap[] =>
  gaps.toSorted(
    (a, b) =>
      Number(isContrary(b)) - Number(isContrary(a)) ||
      Number(b.kind === 'finding') - Number(a.kind === 'finding'),
  );

/** The first few sentences. */
export function describeGaps(gaps: readonly Gap[], limit = 3): string {
  const more = gaps.length - limit;
  const texts = gaps.slice(0, limit).map(({ text }) => text);
  return [...texts, ...(more > 0 ? [`There ${more > 1 ? 'are' : 'is'} ${more} more.`] : [])].join(
    ' ',
  );
}

const LABELS: Record<GapKind, Record<Gap['evidence'], string>> = {
  unfinished: { missing: 'unfinished', contrary: 'unfinished' },
  work: { missing: 'work not found', contrary: 'work not in HEAD' },
  gates: { missing: 'gate not run', contrary: 'gate failed' },
  criteria: { missing: 'criterion not covered', contrary: 'criterion changed' },
  proof: { missing: 'criterion not proven', contrary: 'criterion failing' },
  finding: { missing: 'fix not reviewed', contrary: 'finding open' },
  review: { missing: 'review due', contrary: 'review due' },
};

/** A few words, for a row or a chip. */
export const labelOf = ({ kind, evidence }: Gap): string => LABELS[kind][evidence];
