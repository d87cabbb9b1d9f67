import { Refusal } from '../base/errors';

export const TRACKER_NAMES = { github: 'GitHub', gitlab: 'GitLab', jira: 'Jira', linear: 'Linear' };

export const PROJECT_HINTS = {
  github: 'The repository, as owner/name',
  gitlab: 'The project, as group/name',
  jira: "The project's key",
  linear: "The team's key",
};

export const SLOTS = ['backlog', 'todo', 'in_progress', 'in_review', 'done', 'cancelled'] as const;
/** A status in Specrill's terms, which each tracker maps to its own states or labels. */
export type Slot = (typeof SLOTS)[number];

export interface IssueRef {
  /** Durable: it outlives a move or a new key. */
  readonly id: string;
  /** `#12`, `group/project#12` or `WOR-12`. */
  readonly identifier: string;
}

export interface Issue extends IssueRef {
  readonly url: string;
  readonly title: string;
  /** As stored, and empty for none. */
  readonly body: string;
  /** Absent when its labels name two slots. */
  readonly slot: Slot | undefined;
  /** The tracker's own name for its state. */
  readonly state: string;
  readonly labels: readonly string[];
}

export interface Comment {
  readonly author: string;
  readonly body: string;
  readonly createdAt: string;
}

export interface Draft {
  readonly spec: string;
  readonly title: string;
  readonly body: string;
}

/** What a tracker takes in place of Markdown. */
export interface Markup {
  write(markdown: string): string;
  read(stored: string): string;
  /** What saving in the tracker's editor makes of a text that was not touched. */
  resave(stored: string): string;
  /** It was sent without being converted. `headings` are those of its spec. */
  isMarkdown(stored: string, headings: readonly string[]): boolean;
}

/** All that the engine knows of a vendor. A list is whole, or the call fails. */
export interface Tracker {
  /** The most characters in a body. */
  readonly maxBody: number;
  /** What `readyState` names. */
  readonly readyBy: 'label' | 'state';
  /** The body lists the blockers even where there are native relations. */
  readonly alwaysFenced: boolean;
  /** That of its bodies, which the caller converts. `comment` always takes Markdown. */
  readonly loadMarkup?: () => Promise<Markup>;
  /** Checks the credentials and the project, and returns the project's name. */
  verify(): Promise<string>;
  get(identifier: string): Promise<Issue>;
  /** The issue that `create` made for this spec, in any state. */
  find(draft: Draft): Promise<Issue | undefined>;
  /** With the back-reference `flow:<spec>`. */
  create(draft: Draft): Promise<Issue>;
  /** Returns the body as this write stored it, without any edit that came after. */
  setBody(issue: Issue, body: string): Promise<string>;
  /** `verified` says that a completion review shipped. Other labels stay. */
  setSlot(issue: Issue, slot: Exclude<Slot, 'cancelled'>, verified: boolean): Promise<void>;
  /** Oldest first, without the tracker's own notices. */
  comments(issue: Issue): Promise<Comment[]>;
  comment(issue: Issue, body: string): Promise<void>;
  /** The open issues with this label or state, in any letter case. Absent if there is no such label or state. */
  listOpenIssues(name: string): Promise<Issue[] | undefined>;
  /** The durable ids of what blocks it. Absent where the host has no such relations. */
  blockers(issue: Issue): Promise<string[] | undefined>;
  block(issue: Issue, blocker: Issue): Promise<void>;
  unblock(issue: Issue, blockerId: string): Promise<void>;
  /** Writes nothing if the link is there, and then returns false. */
  linkPr(issue: Issue, url: string): Promise<boolean>;
}

export interface Destination {
  /** `owner/repo`, a GitLab path or id, a Jira project key, or a Linear team's key or id. */
  readonly project: string;
  /** The name or id of the state for a slot, where the user has chosen one. */
  readonly statusMap: Readonly<Partial<Record<Slot, string>>>;
  /** Jira Cloud, as opposed to Data Center. */
  readonly isCloud?: boolean;
  readonly issueType?: string;
  readonly blocksLinkType?: string;
  /** The Linear project of new issues. */
  readonly projectId?: string;
}

export type FailureKind =
  'auth' | 'rate-limited' | 'unreachable' | 'not-found' | 'rejected' | 'unresolved' | 'truncated';

export class TrackerFailure extends Refusal {
  constructor(
    readonly kind: FailureKind,
    reason: string,
    next: string,
    /** The HTTP status, and the milliseconds after which another try may work. */
    readonly detail: { readonly status?: number; readonly waitMs?: number } = {},
  ) {
    super(`tracker-${kind}`, reason, next);
  }
}

export const isFailure = (error: unknown, ...kinds: FailureKind[]): error is TrackerFailure =>
  error instanceof TrackerFailure && kinds.includes(error.kind);
