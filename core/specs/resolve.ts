import { groupBy } from '../base/collections';
import { handleOf, isNativeId, isSpecId, parseTaskId } from './ids';
import type { Project, Spec, Task } from './project';

/**
 * The specs that a typed id may mean: a full id, a prefix that ends at a hyphen, or a tracker
 * handle in any letter case. More than one is an ambiguity.
 */
export function matchSpecs(project: Project, typed: string): Spec[] {
  const id = /^fn-/i.test(typed) ? typed : typed.toLowerCase();
  const exact = project.spec(typed) ?? project.spec(id);
  if (exact) return [exact];
  if (/^\d+$/.test(id)) return project.specs.filter((spec) => spec.id.startsWith(`${id}-`));
  if (!isSpecId(id)) return [];

  const named = project
    .specsWithHandle(handleOf(id))
    .filter((other) => other.id.startsWith(`${id}-`));
  if (isNativeId(id)) return named;
  const all = [...new Set([...named, ...(project.derive(specsByAlias).get(id) ?? [])])];
  const issues = new Set(all.map((spec) => spec.issue?.id ?? spec));
  return named.length === 1 && issues.size === 1 ? named : all;
}

const specsByAlias = (project: Project) =>
  groupBy(project.specs, (spec) => spec.issue?.identifier?.toLowerCase());

export function findSpec(project: Project, typed: string): Spec | undefined {
  const matches = matchSpecs(project, typed);
  return matches.length === 1 ? matches[0] : undefined;
}

/** Beside `home`, a bare `.3` or `3` and an ambiguous `fn-7.3` mean that spec's own task. */
export function findTask(project: Project, typed: string, home?: Spec): Task | undefined {
  if (home && /^\.?\d+$/.test(typed)) return project.task(`${home.id}.${typed.replace('.', '')}`);
  const parts = parseTaskId(typed);
  if (!parts) return project.task(typed) ?? findListedTask(project, typed);
  const matches = matchSpecs(project, parts.spec);
  const spec = matches.length === 1 ? matches[0] : matches.find((match) => match === home);
  return (
    project.task(spec ? `${spec.id}.${parts.number}` : typed) ?? findListedTask(project, typed)
  );
}

/** Such as `005.t012` for `005-feeds.T012`. */
function findListedTask(project: Project, typed: string): Task | undefined {
  const [, spec = '', key = ''] = /^([^.]+)\.(.+)$/.exec(typed) ?? [];
  const tasks = findSpec(project, spec)?.tasks ?? [];
  return tasks.find((task) => task.entry && task.key.toLowerCase() === key.toLowerCase());
}
