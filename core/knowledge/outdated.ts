import { unique } from '../base/collections';
import { evidenceCommits } from '../evidence/commits';
import { triageClassOf } from '../evidence/path-classes';
import { requireCommit, resolveCommits } from '../history/refs';
import { ifGitFails, type Git } from '../host/git';
import type { Session } from '../session/session';
import type { Project, Task } from '../specs/project';
import { KNOWLEDGE, MEMORY } from '../workspace/layout';
import { routeTask, topicsCovering } from './affected';
import { knowledgeOf } from './knowledge';
import { loadMemory } from './memory/memory';
import { findOverlap } from './memory/recall';
import type { Chosen } from './route';
import { workOf } from './task-work';

export interface Outdated extends Chosen {
  readonly kind: 'topic' | 'memory';
  readonly path: string;
}

/** For what is staged, or with `base`, for what the branch has changed. */
export async function findOutdatedTopics(project: Project, git: Git, base: string | undefined) {
  const range = base === undefined ? '--cached' : `${await requireCommit(git, base)}...HEAD`;
  const changed = await namesOf(git, ['diff', range]);
  return findOutdated(project, changed, []).filter(({ kind }) => kind === 'topic');
}

/** Adds what the task's change may have made untrue. */
export async function withOutdated<Result extends { message?: string }>(
  session: Session,
  task: Task,
  result: Result,
): Promise<Result & { outdated: Outdated[] }> {
  const { project } = task.spec;
  const knowledge = knowledgeOf(project);
  const isUsable = knowledge.manifest.readable && knowledge.manifestFile?.isReadable === true;
  if (!isUsable && loadMemory(project.root).length === 0) return { ...result, outdated: [] };
  // The task is done by now, so a failure of git only makes the proposal shorter.
  const seen = await changesOf(session.git, evidenceCommits(task)).catch(ifGitFails<string[]>([]));
  const changed = seen.some(isCode) ? seen : [...seen, ...workOf(task).paths];
  const routing = isUsable ? routeTask(knowledge, task) : undefined;
  const routed = (routing?.candidates ?? [])
    .filter(({ loose }) => !loose)
    .flatMap(({ topics }) => topics.map((id) => ({ id, reason: 'the task routes to it' })));
  const outdated = findOutdated(project, changed, routed);
  const message = [result.message, renderOutdated(outdated)].filter(Boolean).join('\n');
  return { ...result, outdated, message };
}

async function changesOf(git: Git | undefined, hashes: readonly string[]): Promise<string[]> {
  if (!git) return [];
  const [head, ...found] = await resolveCommits(git, ['HEAD', ...hashes]);
  const commits = found.filter((commit) => commit !== undefined);
  const lists = await Promise.all([
    commits.length > 0 ? namesOf(git, ['show', '--format=', ...commits]) : [],
    head ? namesOf(git, ['diff', head]) : [],
    git.text(['ls-files', '-z', '--others', '--exclude-standard']).then((text) => text.split('\0')),
  ]);
  return unique(lists.flat().filter(Boolean));
}

const namesOf = async (git: Git, command: readonly string[]) =>
  (await git.text([...command, '--name-only', '--no-renames', '--relative', '-z', '--']))
    .split('\0')
    .filter(Boolean);

const isCode = (file: string) =>
  !file.startsWith('.flow/') &&
  !file.startsWith(KNOWLEDGE) &&
  !['docs', 'lockfile', 'generated'].includes(triageClassOf(file));

/** Whatever changed along with the code has been looked at, and is left out. */
function findOutdated(project: Project, changed: readonly string[], routed: readonly Chosen[]) {
  const knowledge = knowledgeOf(project);
  const code = changed.filter(isCode);
  const covering = code.length > 0 ? [...topicsCovering(knowledge, code), ...routed] : [];
  const topics = unique(covering.map(({ id }) => id)).flatMap((id): Outdated[] => {
    const path = knowledge.topics.get(id)?.file?.path;
    const reason = covering.find((each) => each.id === id)?.reason;
    return path && reason !== undefined ? [{ kind: 'topic', id, path, reason }] : [];
  });
  const memory = loadMemory(project.root).flatMap(({ id, modules, status }): Outdated[] => {
    const file = modules.map((module) => findOverlap(module, changed)).find(Boolean);
    return file && status === 'active' && !file.startsWith('.flow/')
      ? [{ kind: 'memory', id, path: `${MEMORY}/${id}.md`, reason: `it is about ${file}` }]
      : [];
  });
  return [...topics, ...memory].filter(({ path }) => !changed.includes(path));
}

const MAX_LISTED = 8;

export function renderOutdated(outdated: readonly Outdated[]): string {
  if (outdated.length === 0) return '';
  const more = outdated.length - MAX_LISTED;
  return [
    'These cover code that changed, but were not updated. Check that they are still true:',
    ...outdated.slice(0, MAX_LISTED).map(({ path, reason }) => `  ${path}: ${reason}`),
    ...(more > 0 ? [`  and ${more} more, which --json lists`] : []),
  ].join('\n');
}
