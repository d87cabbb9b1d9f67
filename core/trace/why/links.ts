import { matchesGlob } from '../../base/glob';
import { tasksSatisfying } from '../../specs/coverage';
import type { Project, Spec, Task } from '../../specs/project';
import { findSpec } from '../../specs/resolve';
import { listedPathsOf } from '../../specs/task-paths';
import { criteriaCited, specCited } from '../citations/cited';
import type { Cited } from '../citations/find-citations';
import type { LoggedCommit } from '../commits/read-commits';
import type { TaskCommit, Via } from '../commits/task-commits';
import { criteriaOfTask } from '../task-criteria';
import type { NearCitation } from './near';

/** One way from code to a spec. What that way does not tell is absent. */
export interface Link {
  readonly spec: Spec;
  readonly task?: Task | undefined;
  readonly criterion?: string | undefined;
  readonly commit?: string | undefined;
  readonly via: Via | 'citation';
}

/**
 * A commit's links, strongest first. Of the tasks that share a squash, those that list the file come
 * first. A message that names a spec but none of its tasks links to the spec.
 */
export function linksOfCommit(
  project: Project,
  commit: LoggedCommit,
  owners: readonly TaskCommit[],
  file: string,
): Link[] {
  const cited = commit.cited.flatMap((citation) => resolve(project, citation));
  const isCited = (spec: Spec, id: string) =>
    Number(cited.some((each) => each.spec === spec && each.criterion === id));
  const rank = new Map(
    owners.map(({ task }) => [task, Number(owners.length > 1 && lists(task, file))]),
  );
  const ofTasks = owners
    .toSorted((a, b) => (rank.get(b.task) ?? 0) - (rank.get(a.task) ?? 0))
    .flatMap(({ task, via }): Link[] => {
      const criteria = criteriaOfTask(task)
        .filter(({ spec, id }) => spec.criteria.byId.has(id))
        .sort((a, b) => isCited(b.spec, b.id) - isCited(a.spec, a.id));
      return criteria.length > 0
        ? criteria.map(({ spec, id }) => ({ spec, task, criterion: id, via }))
        : [{ spec: task.spec, task, via }];
    });
  const named = owners.length > 0 ? [] : [...commit.claimed, ...commit.mentioned];
  const ofMessage = [
    ...cited,
    ...named.flatMap((id) => findSpec(project, id) ?? []).map((spec) => ({ spec })),
  ];
  return withoutRepeats([
    ...ofTasks,
    ...ofMessage.map((link): Link => ({ ...link, via: 'message' })),
  ]).map((link) => ({ ...link, commit: commit.id }));
}

/** A citation takes its task and commit from the history where that agrees, and else from the spec's plan. */
export function linksOfCitations(
  project: Project,
  citations: readonly NearCitation[],
  history: readonly Link[],
): Link[] {
  return citations.flatMap((citation) =>
    resolve(project, citation).map(({ spec, criterion }): Link => {
      const written = citation.task ? project.task(`${spec.id}.${citation.task}`) : undefined;
      const known = history.find(
        (link) =>
          link.spec === spec && (written ? link.task === written : link.criterion === criterion),
      );
      const [only, other] = tasksSatisfying(spec, criterion);
      const task = written ?? known?.task ?? (other ? undefined : only);
      return { spec, task, criterion, commit: known?.commit, via: 'citation' };
    }),
  );
}

/** Keeps each link that says more than those before it. */
export function withoutRepeats(links: readonly Link[]): Link[] {
  const said = new Set<string>();
  const key = (spec: Spec, task?: Task, criterion = '') =>
    `${spec.id} ${task?.id ?? ''} ${criterion}`;
  return links.filter(({ spec, task, criterion }) => {
    if (said.has(key(spec, task, criterion))) return false;
    for (const each of [task, undefined]) said.add(key(spec, each, criterion)).add(key(spec, each));
    return true;
  });
}

function resolve(project: Project, cited: Cited) {
  const spec = specCited(project, cited);
  return spec ? criteriaCited(spec, cited).map(({ id }) => ({ spec, criterion: id })) : [];
}

const lists = ({ body }: Task, file: string) =>
  body !== undefined &&
  listedPathsOf(body).some(({ path }) => matchesGlob(path.replace(/^\.\/|\/$/g, ''), file));
