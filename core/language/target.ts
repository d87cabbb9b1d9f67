import type { Span } from '../base/text';
import type { Term } from '../knowledge/glossary/glossary';
import type { Criterion, Group } from '../specs/criteria/criterion';
import type { GlobalCriterion } from '../specs/criteria/global-criteria';
import type { Delta, Spec, Task } from '../specs/project';
import type { KnowledgeTarget } from './knowledge-names';

/** What a name in a file stands for. */
export type Target =
  | { readonly kind: 'criterion'; readonly spec: Spec; readonly criterion: Criterion }
  | { readonly kind: 'group'; readonly spec: Spec; readonly group: Group }
  | { readonly kind: 'spec'; readonly spec: Spec }
  | { readonly kind: 'task'; readonly task: Task }
  | { readonly kind: 'global'; readonly criterion: GlobalCriterion }
  | { readonly kind: 'term'; readonly term: Term }
  | KnowledgeTarget;

export interface Reference {
  readonly span: Span;
  /** Several for a range of R-IDs, for an ambiguous id, and for a word avoided in favour of several terms. */
  readonly targets: readonly [Target, ...Target[]];
  /** The delta that names the target here. */
  readonly delta?: Delta | undefined;
}
