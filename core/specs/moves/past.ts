import type { Frozen } from '../freeze/frozen';
import type { Spec } from '../project';

/** One version of a spec in a format that keeps no records, with what the versions before it tell. */
export interface Version {
  readonly spec: Spec;
  readonly notes: Notes;
  /** The version before it, if its criteria were the same. */
  readonly before?: Version;
}

/** Plain data, for the cache. Empty for a spec whose files mean what they say. */
export interface Notes {
  /** By the index of each passage that stayed behind: what each of its citations meant. */
  readonly behind?: Readonly<Record<number, readonly (readonly Meant[])[]>>;
  /** The criteria that the tasks were written for, while the list is a rewrite of them. */
  readonly frozen?: readonly Frozen[];
  /** By a name that is gone, the name that its text has now. */
  readonly renamed?: readonly (readonly [string, string])[];
}

/** One criterion or group that a citation named when it was written. */
export interface Meant {
  /** Its id then. */
  readonly id: string;
  readonly text: string;
  /** Its id now. Absent if it was deleted. */
  readonly now?: string;
  /** The commit that first moved it, if that is committed. */
  readonly since?: string;
  /** Its words changed as it moved, or the citation's neighbours were edited. */
  readonly isGuess?: boolean;
}

export const hasNotes = (notes: Notes): boolean => Object.values(notes).some(Boolean);
