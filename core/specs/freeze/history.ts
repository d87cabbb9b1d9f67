import type { FreezeTrigger } from '../../config/settings';
import type { Place, SourceFile } from '../../workspace/source-file';
import type { Baselines } from '../changed/baselines';
import type { Criterion } from '../criteria/criterion';
import type { Version } from '../moves/past';
import type { Spec } from '../project';
import type { Frozen } from './frozen';

/** Facts from git, loaded before any rule runs. */
export interface History {
  /** Only the specs whose history is to be checked. */
  readonly specs: ReadonlyMap<string, SpecHistory>;
  /** Of the formats without records: HEAD's version of each spec whose saved files do not say all. */
  readonly versions?: ReadonlyMap<string, Version>;
  /** Equal for two loads that give the same files the same `versions`. */
  readonly versionsKey?: string;
  /** Of the finished tasks of `specs`. */
  readonly baselines?: Baselines;
  /** The commits in open specs' evidence that HEAD does not contain. */
  readonly unreachable?: ReadonlySet<string>;
  /**
   * For each spec whose numbers are confused: the files that may cite it, by path, as they were at
   * the last commit before that. Only fixes need these.
   */
  readonly earlier?: ReadonlyMap<string, ReadonlyMap<string, SourceFile>>;
  /** The files outside `.flow/` that may cite a spec. Only what renumbers or finds citations needs them. */
  readonly citingFiles?: (spec: Spec) => readonly SourceFile[];
  /** A spec's failing criteria. Test results are no part of `key`. */
  readonly failuresOf?: (spec: Spec) => readonly Failure[];
  /** Why history is missing or incomplete. */
  readonly notChecked?: string;
  /** The commit that all of this was read at. */
  readonly head?: string;
  /** Equal for two loads that give any one spec the same history. */
  readonly key?: string;
}

export interface Failure {
  readonly criterion: Criterion;
  /** A sentence. */
  readonly reason: string;
  /** Of the first test that failed. */
  readonly place: Place | undefined;
}

export const NO_HISTORY: History = { specs: new Map() };

/** What the commits behind HEAD say about one spec's R-IDs. */
export interface SpecHistory {
  /** The highest number that any committed version used. */
  readonly highest: number;
  /** Of a spec that is not frozen: each number's text at the last commit that defined it once. */
  readonly texts?: Readonly<Record<string, string>>;
  /** The commit since which a number has been moved, reused or defined twice. */
  readonly confusedSince?: string;
  readonly freeze?: {
    readonly trigger: FreezeTrigger;
    readonly commit: string;
    readonly baseline: readonly Frozen[];
  };
}
