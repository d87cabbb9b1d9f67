import { groupBy } from '../base/collections';
import { tasksSatisfying } from '../specs/coverage';
import type { Project, Spec, Task } from '../specs/project';
import { folderSpecsOf } from './citations/spec-names';

// Which work is for which criterion. The tasks of a proposed change cite nothing, so each is for all
// that the change proposes.

export interface CriterionOf {
  readonly spec: Spec;
  readonly id: string;
}

export const criteriaOfTask = ({ spec, satisfies }: Task): readonly CriterionOf[] =>
  spec.supports('deltas') ? spec.derive(proposedBy) : satisfies.map((id) => ({ spec, id }));

/** Where no listed task cites the criterion, any of its spec's may have built it. */
export function tasksBehind(spec: Spec, id: string): readonly Task[] {
  if (spec.isCurrent) {
    const changes = spec.project.derive(changesByRequirement).get(`${spec.id}\0${id}`) ?? [];
    return changes.flatMap(({ change }) => change.tasks);
  }
  const citing = tasksSatisfying(spec, id);
  return citing.length > 0 || spec.supports('records') ? citing : spec.tasks;
}

/** Once a change is closed, the current specs have its requirements. */
const proposedBy = (change: Spec): readonly CriterionOf[] =>
  change.done ? currentOf(change) : change.criteria.all.map(({ id }) => ({ spec: change, id }));

const currentOf = ({ project, deltas }: Spec) =>
  deltas.flatMap(({ capability, name, kind, renamedTo }) =>
    kind === 'removed'
      ? []
      : (project.derive(currentByName).get(`${capability}\0${renamedTo?.name ?? name}`) ?? []),
  );

const currentByName = (project: Project) =>
  new Map(
    folderSpecsOf(project).flatMap((spec) =>
      (spec.isCurrent ? spec.namedCriteria : []).map(({ owner, name, criterion: { id } }) => [
        `${owner}\0${name}`,
        { spec, id },
      ]),
    ),
  );

const changesByRequirement = (project: Project) =>
  groupBy(
    folderSpecsOf(project).flatMap((change) => currentOf(change).map((to) => ({ ...to, change }))),
    ({ spec, id }) => `${spec.id}\0${id}`,
  );
