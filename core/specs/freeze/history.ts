import type { FreezeTrigger } from '../../config/settings';
import type { Frozen } from './frozen';

/** Facts from git, loaded before any rule runs. */
export interface History {
  /** Only the specs whose history is to be checked. */
  readonly specs: ReadonlyMap<string, SpecHistory>;
  /** The commits in open specs' evidence that HEAD does not contain. */
  readonly unreachable?: ReadonlySet<string>;
  /** Why history is missing or incomplete. */
  readonly notChecked?: string;
  /** The commit that all of this was read at. */
  readonly head?: string;
  /** Equal for two loads that give any one spec the same history. */
  readonly key?: string;
}

export const NO_HISTORY: History = { specs: new Map() };

/** What the commits behind HEAD say about one spec's R-IDs. */
export interface SpecHistory {
  /** The highest number that any committed version used. */
  readonly highest: number;
  readonly freeze?: {
    readonly trigger: FreezeTrigger;
    readonly commit: string;
    readonly baseline: readonly Frozen[];
  };
}
