import type { Facts } from '../evidence/established/facts';
import type { RunReport } from '../runs/report';
import type { Step } from '../steps/step';

/** What the overview needs besides the files. */
export interface OverviewFacts extends Outlook {
  /** Of the open specs. Absent where git failed. */
  readonly established: Facts | undefined;
  readonly runs: readonly RunReport[];
  readonly now: number;
}

/** The part that takes longest to learn, and that the page can do without. */
export interface Outlook {
  /** By spec id. */
  readonly steps: ReadonlyMap<string, Step>;
  /** The ids of the tasks that are claimed, and show no sign of work. */
  readonly idle: ReadonlySet<string>;
}

export const NO_OUTLOOK: Outlook = { steps: new Map(), idle: new Set() };
