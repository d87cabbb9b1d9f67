import { Refusal, UsageError } from '../base/errors';
import type { Caller, Session } from './session';

export function requireTrust({ trusted }: Session): void {
  if (!trusted)
    throw new Refusal(
      'workspace-untrusted',
      'This command is not available in an untrusted workspace.',
      'Trust the workspace first.',
    );
}

/** A guardrail and no sandbox: it goes by the variables that loops, checks and the MCP server set. */
export function requirePerson(
  { env }: Caller,
  nextStep = 'Ask the user to run it in their own terminal or editor.',
): void {
  const marker = findAgentMarker(env);
  if (marker)
    throw new Refusal('person-only', `Only a person can do this, and ${marker} is set.`, nextStep);
}

/** The variable that shows the caller to be an agent or a loop, if one is set. */
export const findAgentMarker = (env: Caller['env']): string | undefined =>
  ['SPECRILL_AGENT', 'FLOW_AUTONOMOUS', 'FLOW_RALPH'].find(
    (name) => env[name] && env[name] !== '0',
  );

export const isAutonomous = ({ env }: Caller): boolean =>
  [env.FLOW_AUTONOMOUS, env.FLOW_RALPH].some((value) => value && value !== '0');

export function requireGit(session: Session) {
  requireTrust(session);
  if (!session.git)
    throw new UsageError('This command needs a git repository. Run "git init" first.');
  return session.git;
}
