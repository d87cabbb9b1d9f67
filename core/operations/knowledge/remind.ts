import { Refusal } from '../../base/errors';
import { findOutdatedTopics, renderOutdated } from '../../knowledge/outdated';
import { requireTrust } from '../../session/guards';
import { openSession, readProject, type Caller } from '../../session/session';
import type { Input } from '../contracts';

/** The commit-time check: what is staged, or with `base`, what the branch has changed. */
export async function remind({ base }: Input<'knowledge.remind'>, caller: Caller) {
  const session = openSession(caller);
  requireTrust(session);
  const { git } = session;
  if (!git) throw new Refusal('no-git', 'This is not a git repository.', 'Run "git init" first.');
  const outdated = await findOutdatedTopics(await readProject(session), git, base);
  return { outdated, message: renderOutdated(outdated) };
}
