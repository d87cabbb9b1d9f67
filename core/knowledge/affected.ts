import type { Task } from '../specs/project';
import { pathsNamedIn } from './citations';
import { knowledgeOf, type Knowledge } from './knowledge';
import { match } from './match';
import { findOverlap } from './memory/recall';
import { renderRouting, route, type Chosen, type Routing } from './route';
import { requestOf, workOf } from './task-work';

/** By its words, and by the files that it lists. */
export const routeTask = (knowledge: Knowledge, task: Task): Routing =>
  route(knowledge, requestOf(task), { also: topicsNaming(knowledge, workOf(task).paths) });

/** A task is agreed work, so the advice to stop and ask, which is meant for a bare request, is left out. */
export function renderTaskRouting(task: Task): string {
  const routing = routeTask(knowledgeOf(task.spec.project), task);
  const next = routing.fallback
    ? 'No topic covers this task. Use its spec and the source code.'
    : 'Read these before the source.';
  return renderRouting(
    { ...routing, next, reading: routing.fallback ? [] : routing.reading },
    true,
  );
}

function topicsNaming(knowledge: Knowledge, paths: readonly string[]): Chosen[] {
  return [...knowledge.topics.values()].flatMap(({ id, file }) => {
    const named = file && paths.length > 0 ? pathsNamedIn(knowledge, file) : [];
    const found = named.map((each) => findOverlap(each, paths)).find(Boolean);
    return found ? [{ id, reason: `it covers ${found}` }] : [];
  });
}

/** The topics that name one of the files, or whose phrases are in its path. */
export function topicsCovering(knowledge: Knowledge, files: readonly string[]): Chosen[] {
  const routed = files.flatMap((file) =>
    match(knowledge, file)
      .candidates.filter(({ loose }) => !loose)
      .flatMap(({ topics }) => topics.map((id) => ({ id, reason: `${file} routes to it` }))),
  );
  return [...topicsNaming(knowledge, files), ...routed];
}
