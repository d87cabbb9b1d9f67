/** What one R-ID is bound to mean. */
export interface Frozen {
  readonly id: string;
  /** The text at the id's first appearance from the freeze on. */
  readonly text: string;
  /** Absent while the baseline is only the saved file. */
  readonly commit?: string;
  /** The last committed wording, if it differs. */
  readonly latest?: string;
  /** The commit that deleted or retired it. */
  readonly endedIn?: string;
  /** The text that retired it. */
  readonly tombstone?: string;
}

/** What the comparison needs of a criterion as it stands now. */
export interface Current {
  readonly id: string;
  readonly text: string;
  readonly retired: boolean;
}
