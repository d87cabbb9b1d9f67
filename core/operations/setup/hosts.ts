import { installLauncher } from '../../runs/hosts/launcher';
import { planHostSetup } from '../../runs/hosts/setup-plan';
import { change } from '../../session/change';
import { requirePerson } from '../../session/guards';
import { openSession, type Caller } from '../../session/session';
import type { Project } from '../../specs/project';
import type { Input } from '../contracts';

export async function setup({ host, remove = false }: Input<'setup'>, caller: Caller) {
  requirePerson(caller);
  const session = openSession(caller);
  const plan = ({ root }: Project) => planHostSetup(root, host, remove, caller.env);
  const planned = await change({ ...session, dryRun: true }, plan);
  if (session.dryRun) return planned;
  // First, so that no hook is written which would find no Specrill to run.
  if (!remove) installLauncher(caller.env);
  return change(session, plan);
}

/** The editor asks for this when it starts, so that hooks which a teammate committed find it. It touches no project. */
export function refresh(_input: Input<'launcher.refresh'>, { env }: Caller) {
  installLauncher(env);
  return {};
}
