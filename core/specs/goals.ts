import type { Spec } from './project';

/**
 * A goal is met through other specs, its children, and is never planned or built itself. flow-next
 * marks one only by its log. A spec that has tasks is being built, whatever its sections.
 */
export const isGoal = ({ body, tasks }: Spec): boolean =>
  tasks.length === 0 &&
  body !== undefined &&
  /goal\s+log/i.test(body.text) &&
  body.sections.some(({ name, heading }) => name === 'goal log' && heading.level === 2);

/** The specs that a goal lists as its dependencies. Any other spec has none. */
export const childrenOf = (spec: Spec): Spec[] =>
  isGoal(spec) ? [...new Set(spec.edges.flatMap(({ target }) => target ?? []))] : [];
