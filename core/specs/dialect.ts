export type Format = 'flow' | 'kiro' | 'spec-kit' | 'openspec';

/** One format of spec files. Shared code asks for its features, and never for its name. */
export interface Dialect {
  readonly format: Format;
  /** As people call it. */
  readonly name: string;
  readonly features: readonly Feature[];
  /** The format's own command that puts a finished spec away, where there is one. It takes the spec's name. */
  readonly archiveWith?: string;
  /** What ticks the first box of a list, where that is not `x`. */
  readonly tick?: 'X';
}

export type Feature =
  /** Specs and tasks have sidecars and R-IDs, so they can be claimed, reviewed, run and synced. */
  | 'records'
  /** Current specs are changed by deltas, so a spec's findings rest on other specs' files. */
  | 'deltas'
  /** Its `links` cite criteria and groups by number, such as `2.3` or `FR-001`. */
  | 'numbers'
  /** No spec can cite another, so a spec's findings rest on its own files. */
  | 'standalone'
  /** Tasks are expected to cite every criterion. */
  | 'coverage'
  /** A criterion's number is written out, and keeps its meaning once there are tasks. */
  | 'fixed-numbers'
  /** A criterion's id is its name, so a rename leaves behind what cites it. */
  | 'names'
  /** A criterion's id is its place in a list, so inserting one renumbers those after it. */
  | 'positions';
