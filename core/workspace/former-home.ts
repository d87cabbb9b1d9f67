import path from 'node:path';
import { findStats, listFolder, readContent } from '../host/files';
import type { GitFolders } from '../host/git-folders';

// A project's private files are kept under its path from the top of the repository. When its folder
// is renamed they stay where they are, since other branches and work trees still have the old name.

const SUFFIX = '.state.json';

/** flowctl knows only the project at the top. Those below it may reuse its ids, so each is kept apart. */
const homeAt = (below: string): string => below && path.join('projects', encodeURIComponent(below));

/** The home of the project at `below`: its own, or the one that holds the state of its tasks from before a rename. */
export function findHome(git: GitFolders, below: string): string {
  const states = path.join(git.common, 'flow-state');
  const folderOf = (project: string) => path.join(states, homeAt(project), 'tasks');
  if (findStats(folderOf(below))) return homeAt(below);
  const known = listFolder(path.join(states, 'projects')).flatMap(({ name }) => decoded(name));
  const owned = (project: string) =>
    listFolder(folderOf(project)).filter(({ name }) =>
      isAbout(path.join(folderOf(project), name), path.join(git.top, below, '.flow', 'tasks')),
    ).length;
  const [best, second] = ['', ...known]
    .filter((project) => project !== below)
    .map((project) => ({ project, count: hasProject(git, project) ? 0 : owned(project) }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
  return homeAt(best && best.count !== second?.count ? best.project : below);
}

/** A copy takes nothing from a project that is still there. */
const hasProject = (git: GitFolders, project: string) =>
  findStats(path.join(git.top, project, '.flow', 'tasks')) !== undefined;

/** Whether the state file is about the task of its name in this folder, and not another with that id. */
function isAbout(stateFile: string, tasks: string): boolean {
  if (!stateFile.endsWith(SUFFIX)) return false;
  const stem = path.join(tasks, path.basename(stateFile, SUFFIX));
  const sidecar = readContent(`${stem}.json`);
  if (sidecar.problem) return false;
  const { text } = readContent(stateFile);
  const created = /"specrill":[^}]*"task": *("[^"]+")/.exec(text)?.[1];
  if (created) return sidecar.text.includes(created);
  // flowctl's state does not say. But a task that was finished has a summary.
  const isUntouched = /## Done summary\s+TBD\s/.test(readContent(`${stem}.md`).text);
  return !(isUntouched && /"status": *"(?:done|blocked)"/.test(text));
}

function decoded(name: string): string[] {
  try {
    return [decodeURIComponent(name)];
  } catch {
    return [];
  }
}
