import { sha256 } from '../base/digest';
import { listed } from '../base/prose';
import { describeBlocker } from './blockers';
import type { Claim } from './claim';
import { loadRun } from './record';
import { isInScope } from './scope';
import { isRejected, planOf } from './standing';
import { isLive } from './transitions';
import type { Environment } from '../workspace/layout';
import { changeRun } from './change-run';
import { finishInterrupted, openSession } from '../session/session';

/** Why a write that the hook could not pass at a glance is denied, if it is. An unplanned one opens a request. */
export async function judgeWrite(
  { root, task }: Claim,
  paths: readonly string[],
  input: string,
  env: Environment,
): Promise<string | undefined> {
  const session = openSession({ cwd: root, env, trusted: true });
  await finishInterrupted(session.layout);
  const run = loadRun(session.layout, task);
  if (!run || !isLive(run)) return undefined;
  if (run.blocker)
    return `The run of ${task} waits for a person, so nothing may be written. ${describeBlocker(run.blocker)}`;

  const unplanned = [...new Set(paths)].filter((file) => !isInScope(run, file)).sort();
  const write = sha256(input);
  // It is not used up here, since a host may ask twice about one write. Other content asks again.
  const allowed = run.decisions.some(
    (each) =>
      each.decision === 'allow-once' &&
      each.write === write &&
      each.plan === planOf(run) &&
      each.paths.join() === unplanned.join(),
  );
  if (unplanned.length === 0 || allowed) return undefined;
  const rejected = unplanned.filter((file) => isRejected(run, file));
  if (rejected.length > 0)
    return `A person rejected writing to ${listed(rejected)} in the run of ${task}. Stay within ${listed(run.scope.paths)}.`;

  await changeRun(
    session,
    task,
    { operation: 'scope request', payload: write },
    ({ run: fresh }) => ({
      run: { ...fresh, blocker: fresh.blocker ?? { kind: 'scope', paths: unplanned, write } },
      steps: [],
    }),
  );
  return `${listed(unplanned)} is outside the scope of ${task} (${listed(run.scope.paths) || 'none yet'}). A person has been asked. Stop until they answer; if they allow it, repeat exactly this write.`;
}
