import type { Span } from '../base/text';
import type { Place } from '../workspace/source-file';
import type { Target } from './target';

// What an editor draws over a file, or lists beside it.

export interface Lens {
  readonly span: Span;
  readonly title: string;
  /** The citations that name the criterion. */
  readonly links: readonly Place[];
}

export interface Hint {
  readonly offset: number;
  readonly label: string;
  readonly full: string;
}

export interface Named {
  readonly kind: Exclude<Target['kind'], 'knowledge'> | 'question';
  readonly name: string;
  readonly detail: string;
  readonly retired?: boolean;
}

export interface Outlined extends Named {
  readonly span: Span;
  readonly nameSpan: Span;
}
