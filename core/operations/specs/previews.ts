import { excerpt } from '../../base/prose';
import { openSession, readProject, type Caller } from '../../session/session';
import { requireSpec, requireTask } from '../../specs/lookup';
import { lostByClosing, lostByReset } from '../../specs/losses';
import { loadTaskCommits } from '../../trace/commits/task-commits';
import type { Input } from '../contracts';

// What the editor shows before it asks for a change.

export const closeLosses = async ({ spec }: Input<'spec.losses'>, caller: Caller) => ({
  losses: lostByClosing(requireSpec(await readProject(openSession(caller)), spec)),
});

export const resetLosses = async ({ task }: Input<'task.losses'>, caller: Caller) => ({
  losses: lostByReset(requireTask(await readProject(openSession(caller)), task)),
});

const RECENT = 30;

/** The task's own commits, and then the latest others. Newest first, and none without git. */
export async function commits(input: Input<'task.commits'>, caller: Caller) {
  const session = openSession(caller);
  const project = await readProject(session);
  const task = requireTask(project, input.task);
  const { log, links } = await loadTaskCommits(project, session.git, { tasks: [task] });
  const own = new Set(links.flatMap(({ commit, inPassing }) => (inPassing ? [] : commit)));
  const others = log.commits.slice(-RECENT).filter((commit) => !own.has(commit));
  return {
    commits: [...others, ...own].reverse().map((commit) => ({
      id: commit.id,
      subject: excerpt(commit.subject, 120),
      isOwn: own.has(commit),
    })),
  };
}
