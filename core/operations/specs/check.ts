import { checkSaved, type CheckResult } from '../../rules/engine/check-saved';
import { openSession, readProject, type Caller } from '../../session/session';
import type { Input } from '../contracts';

export async function check(input: Input<'check'>, caller: Caller): Promise<CheckResult> {
  const session = openSession(caller);
  const fixes = input.fix
    ? await (await import('../../rules/engine/fix-saved')).fixSaved(session, input)
    : { fixed: [] };
  const { checked, ...found } = await checkSaved(await readProject(session), session.git, input);
  return { ...found, ...fixes, checked };
}
