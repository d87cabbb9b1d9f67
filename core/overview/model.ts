import type { TaskStatus } from '../specs/project';
import type { GroupName } from '../steps/group';
import type { ProofState } from '../trace/proof/proof';
import type { Appearance, Subject } from '../views/row';

/** A whole project at a glance. All of it is plain data, and every string may hold a user's text. */
export interface Overview {
  /** The name of the project's folder. */
  readonly name: string;
  /** As people call them. */
  readonly formats: readonly string[];
  readonly waiting: readonly Notice[];
  readonly stuck: readonly Notice[];
  /** Every stage of an open spec, though it be empty. */
  readonly columns: readonly Column[];
  /** The specs that are no work: current ones, and closed ones with the last first. None is empty. */
  readonly shelves: readonly Shelf[];
  readonly dependencies: readonly Cluster[];
  /** Newest first. */
  readonly verdicts: readonly RecentVerdict[];
}

export type Tone = NonNullable<Appearance['tone']>;

/** From the project's root. Lines count from 1. */
export interface Target {
  readonly file: string;
  readonly line: number;
}

/** One of the editor's commands, and what it acts on. */
export interface Action {
  readonly label: string;
  readonly command: ActionCommand;
  readonly subject: Omit<Subject, 'root'>;
}

export type ActionCommand =
  | 'doNextStep'
  | 'answerQuestion'
  | 'decide'
  | 'settleConflict'
  | 'unblockTask'
  | 'releaseTask'
  | 'newSpec';

export interface SpecLink {
  readonly id: string;
  readonly shortId: string;
  /** Absent where it would only repeat the id. */
  readonly title: string | undefined;
  readonly target: Target | undefined;
}

/** Something that waits for a person, or is stuck. */
export interface Notice {
  /** Stable, and unique in its list. */
  readonly key: string;
  /** Its kind in a few words. */
  readonly label: string;
  readonly tone: Tone;
  readonly text: string;
  readonly spec: SpecLink | undefined;
  /** The short id of the task that it is about. */
  readonly task?: string | undefined;
  readonly target: Target | undefined;
  readonly action?: Action | undefined;
}

export interface Column {
  readonly name: GroupName;
  readonly label: string;
  readonly cards: readonly Card[];
}

export interface Card extends SpecLink {
  readonly state: string;
  readonly reason: string;
  readonly tasks: readonly CardTask[];
  /** How many of its live criteria have each proof. */
  readonly proofs: Readonly<Record<ProofState, number>>;
  /** Criteria without an R-ID, which can have no proof. */
  readonly unnumbered: number;
  /** Who has claimed its tasks in progress. */
  readonly holders: readonly string[];
  /** Absent until it is known, and in an untrusted workspace. */
  readonly step: CardStep | undefined;
}

export interface CardTask {
  readonly id: string;
  /** What follows its spec's id. */
  readonly key: string;
  readonly title: string;
  readonly status: TaskStatus | 'unknown';
  /** The status in words. */
  readonly state: string;
  readonly target: Target | undefined;
}

export interface CardStep extends Action {
  readonly who: 'agent' | 'person';
  readonly reason: string;
  /** For a shell. */
  readonly line: string;
}

export interface Shelf {
  readonly name: GroupName;
  readonly label: string;
  readonly specs: readonly (SpecLink & { readonly isRetired: boolean })[];
}

/** Specs that dependencies tie together. */
export interface Cluster {
  readonly nodes: readonly GraphNode[];
  /** By id: `to` waits for `from`. */
  readonly edges: readonly {
    readonly from: string;
    readonly to: string;
    readonly isMet: boolean;
  }[];
}

export interface GraphNode extends SpecLink {
  readonly group: GroupName | 'missing';
  readonly state: string;
}

export interface RecentVerdict {
  readonly key: string;
  /** An ISO timestamp. */
  readonly time: string;
  /** The loop, or the kind of review. */
  readonly by: string;
  readonly verdict: string;
  readonly tone: Tone;
  /** The short id of its spec or task. */
  readonly about: string;
  readonly text: string;
  readonly target: Target | undefined;
}
