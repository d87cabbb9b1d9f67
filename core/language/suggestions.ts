import type { Span } from '../base/text';

export interface Suggestion {
  readonly kind: 'criterion' | 'spec' | 'task' | 'template';
  readonly label: string;
  /** Shown beside the label: a criterion's text, or a title. */
  readonly detail: string;
  readonly state?: string;
  /** What replaces the span, if not the label. */
  readonly text?: string;
}

export interface Completion {
  readonly span: Span;
  /** Best first. */
  readonly suggestions: readonly Suggestion[];
}
