import type { LandRecord } from './record';
import type { Thread } from './threads';

/** A pull request as one read shows it. */
export interface PullRequest {
  readonly url: string;
  readonly number: number;
  readonly state: 'OPEN' | 'CLOSED' | 'MERGED';
  readonly body: string;
  readonly author: string;
  readonly isDraft: boolean;
  readonly isCrossRepository: boolean;
  readonly head: string;
  readonly branch: string;
  readonly base: string;
  readonly labels: readonly string[];
  readonly reviewDecision: string;
  readonly mergeStateStatus: string;
  readonly mergeCommit: string | undefined;
  /** In milliseconds. GitHub has no push date, so it is the later of the head's commit and the opening. */
  readonly pushedAt: number;
}

export interface Check {
  readonly name: string;
  readonly bucket: string;
  readonly link: string;
}

/** What others have said about an open pull request. */
export interface Feedback {
  readonly checks: readonly Check[];
  readonly threads: readonly Thread[];
  /** Oldest first. */
  readonly reviews: readonly {
    readonly login: string;
    readonly state: string;
    readonly commit: string;
    readonly at: number;
  }[];
  readonly comments: readonly { readonly login: string; readonly body: string }[];
  /** Absent only if GitHub says that the head has no receipt. */
  readonly qa: { readonly outcome: string } | { readonly unreadable: string } | undefined;
}

export interface Facts extends Feedback {
  /** A pull request that the user named may have none. */
  readonly specs: readonly string[];
  readonly isNamed: boolean;
  /** What is wrong with its specs or its base. */
  readonly obstacle: string | undefined;
  /** A spec is open, and is to be closed on the branch. */
  readonly mustClose: boolean;
  readonly pr: PullRequest;
  readonly record: LandRecord;
  /** The local branch goes on beyond the pull request's head. */
  readonly unpushed: boolean;
  readonly now: number;
}

export const NO_FEEDBACK: Feedback = {
  checks: [],
  threads: [],
  reviews: [],
  comments: [],
  qa: undefined,
};

export const isFailed = ({ bucket }: Check): boolean => bucket === 'fail' || bucket === 'cancel';
