import type { TextEdit } from '../../base/edits';
import type { Span } from '../../base/text';
import type { Place } from '../../workspace/source-file';
import type { Criterion } from '../criteria/criterion';

/** What a proposed change does to one requirement of a current spec. Its span is the whole entry. */
export interface WrittenDelta extends Place {
  readonly kind: 'added' | 'modified' | 'removed' | 'renamed';
  /** The name of the current spec that it applies to, which need not exist yet. */
  readonly capability: string;
  /** The requirement's name. Of a rename, the old one. */
  readonly name: string;
  readonly nameSpan: Span;
  /** The whole text that it adds, or puts in the requirement's place. */
  readonly criterion?: Criterion;
  readonly renamedTo?: { readonly name: string; readonly span: Span };
}

/** A line that the format's own tool would refuse or pass over, because of where it stands. */
export interface Stray extends Place {
  readonly kind: 'delta-heading' | 'outside-requirements' | 'outside-deltas' | 'half-rename';
  /** Present where one edit of the line puts it right. */
  readonly repair?: TextEdit;
}
