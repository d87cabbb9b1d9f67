import { listed } from '../base/prose';
import { handleOf } from '../specs/ids';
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
  return citations.length > 0
    ? `Test each criterion, and cite it in the test's name or in the comment above it: ${listed(citations, citations.length)}. Without such a test it is only claimed. "specrill prove ${name}" runs them.`
    : '';
}
