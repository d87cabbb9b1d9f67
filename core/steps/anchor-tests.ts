import { unique } from '../base/collections';
import { listed } from '../base/prose';
import { handleOf } from '../specs/ids';
import { criteriaCitedBy } from '../specs/links';
import type { Task } from '../specs/project';

/** Asks for tests that will be bound to the task's criteria. Empty if it has none. */
export function renderTestsWanted({ spec, satisfies }: Task): string {
  const handle = handleOf(spec.id);
  const isShared = spec.project.specs.some(
    (other) => other !== spec && handleOf(other.id) === handle,
  );
  const name = isShared ? spec.id : handle;
  const citations = satisfies
    .filter((id) => spec.criteria.byId.get(id)?.retired === false)
    .map((id) => `"${name} ${id}"`);
  return askFor(citations, name);
}

/** The same for a task in a list. An OpenSpec task cites nothing. */
export function renderListedTestsWanted(task: Task): string {
  const { spec } = task;
  const cited = spec.links
    .filter((link) => link.task === task && link.spec === spec)
    .flatMap(criteriaCitedBy);
  const name = spec.id.replace(/.*\//, '');
  return askFor(
    unique(cited).map(({ id }) => `"${name}:${id}"`),
    spec.id,
  );
}

const askFor = (citations: readonly string[], name: string) =>
  citations.length > 0
    ? `Test each criterion, and cite it in the test's name or in the comment above it: ${listed(citations, citations.length)}. Without such a test it is only claimed. "specrill prove ${name}" runs them.`
    : '';
