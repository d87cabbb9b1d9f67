export interface TrackerEvent {
  /** A key under `tracker.perEvent`, or `question`. */
  readonly name:
    | 'capture'
    | 'interview'
    | 'question'
    | 'plan'
    | 'work.firstClaim'
    | 'work.done'
    | 'completionReview'
    | 'qa'
    | 'makePr'
    | 'resolvePr'
    | 'land.merged';
  /** The id of a spec, or of one of its tasks. */
  readonly id: string;
  /** What a comment says. */
  readonly text: string;
  /** Tells this occurrence from others. By default, the text and the commit do. */
  readonly evidence?: string;
  /** The pull request that has just been opened or merged. */
  readonly pr?: { readonly url?: string; readonly state: 'open' | 'merged' };
}
