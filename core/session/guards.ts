import { Refusal, UsageError } from '../base/errors';
import type { Caller, Session } from './session';

export function requireTrust({ trusted }: Session): void {
  if (!trusted)
    throw new Refusal(
      'workspace-untrusted',
      'This needs git, which is not run in an untrusted workspace.',
      'Trust the workspace first.',
    );
}

/** A guardrail and no sandbox: it goes by the variables that loops, checks and the MCP server set. */
export function requirePerson(
  { env }: Caller,
  nextStep = 'Ask the user to run it in their own terminal or editor.',
): void {
  const marker = ['SPECRILL_AGENT', 'FLOW_AUTONOMOUS', 'FLOW_RALPH'].find(
    (name) => env[name] && env[name] !== '0',
  );
  if (marker)
    throw new Refusal(
      'person-only',
      `This is a person's decision, and ${marker} is set.`,
      nextStep,
    );
}

export const isAutonomous = ({ env }: Caller): boolean =>
  [env.FLOW_AUTONOMOUS, env.FLOW_RALPH].some((value) => value && value !== '0');

export function requireGit(session: Session) {
  requireTrust(session);
  if (!session.git) throw new UsageError('This needs a git repository.');
  return session.git;
}
