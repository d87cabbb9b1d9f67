import { Refusal } from '../../base/errors';
import { quote } from '../../base/prose';
import { openTools } from '../../host/tools';
import { requireTrust } from '../../session/guards';
import { openSession, type Caller } from '../../session/session';
import type { Input } from '../contracts';
import { next } from '../specs/next';

/** For an agent whose sandbox cannot write to `.git`. The commands come from the step, never from the caller. */
export async function runGitStep({ name, spec }: Input<'step.git'>, caller: Caller) {
  const session = openSession(caller);
  requireTrust(session);
  const { step } = await next({ spec }, caller);
  if (step.name !== name || step.who !== 'agent' || step.call.kind !== 'git')
    throw new Refusal(
      'step-not-due',
      `${quote(name)} is not a git step that an agent can take now. ${step.reason}`,
      `The next step is ${step.name}${step.who === 'person' ? ', for a person' : ''}: "${step.command}".`,
    );
  const tools = openTools(session.layout.root, session.env, session.signal);
  for (const command of step.call.commands) await tools.git(...command);
  return { spec: step.spec, message: `Ran ${step.command}` };
}
